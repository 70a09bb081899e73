"""The methods that the workflow knows by name."""

from typing import NamedTuple

# What a method may say of its outside data, if it does not name any.
NO_OUTSIDE_DATA, NOT_STATED = "none", "not stated"


class Entry(NamedTuple):
    path: str  # module:class, so that nothing is imported until it is needed
    label: str  # in figures
    colour: str  # the same in every figure, and distinct to colour-blind readers
    pretrained: bool = False


def _entry(path: str, label: str, colour: str, *, pretrained: bool = False) -> Entry:
    return Entry(f"scopbench.methods.{path}", label, colour, pretrained)


METHODS = {
    "blast": _entry("blast:BestBlastHit", "BLAST", "#4d4d4d"),
    "hmm": _entry("hmm:BestHMM", "Profile HMMs", "#e69f00"),
    "fisher": _entry("fisher:FisherSVM", "SVM-Fisher", "#d55e00"),
    "spectrum": _entry("spectrum:SpectrumSVM", "Spectrum SVM", "#56b4e9"),
    "mismatch": _entry("mismatch:MismatchSVM", "Mismatch SVM", "#0072b2"),
    "perceptron": _entry("perceptron:MismatchPerceptron", "Perceptron", "#009e73"),
    "length": _entry("length:NearestLength", "Length alone", "#bbbbbb"),
    "pairwise": _entry("pairwise:PairwiseSVM", "SVM-pairwise", "#aa4499"),
    "local-alignment": _entry("local_alignment:LocalAlignmentSVM", "Local alignment", "#cc3311"),
    "fisher-separate": _entry(
        "fisher_separate:SeparateFisherSVM", "SVM-Fisher, separate", "#cc79a7"
    ),
    "blast-homologs": _entry("blast_homologs:HomologBlastHit", "BLAST + homologs", "#999999"),
    "psiblast": _entry("psiblast:BestPsiBlastHit", "PSI-BLAST", "#117733"),
    "hmm-homologs": _entry("hmm_homologs:BestHomologHMM", "HMMs + homologs", "#997700"),
    "fisher-homologs": _entry(
        "fisher_homologs:HomologFisherSVM", "SVM-Fisher + homologs", "#882255"
    ),
    "mismatch-homologs": _entry(
        "mismatch_homologs:HomologMismatchSVM", "Mismatch + homologs", "#332288"
    ),
    "profile": _entry("profile:ProfileSVM", "Profile kernel", "#44aa99"),
    "profile-alignment": _entry(
        "profile_alignment:ProfileAlignmentSVM", "Profile alignment", "#ee3377"
    ),
    "esm": _entry("esm:EmbeddingSVM", "ESM-2 SVM", "#6699cc", pretrained=True),
    "fused-sequence": _entry("fused_sequence:FusedSequenceSVM", "Fused, sequence only", "#661100"),
    "fused": _entry("fused:FusedSVM", "Fused", "#000000", pretrained=True),
}

DNA_METHODS = {
    "gc": "scopbench.signals.baselines:GCContent",
    "mismatch-dna": "scopbench.signals.baselines:DNAMismatchSVM",
    "weighted-degree": "scopbench.signals.weighted_degree:WeightedDegreeSVM",
    "weighted-degree-shifts": "scopbench.signals.weighted_degree:ShiftedWeightedDegreeSVM",
    "regulatory-modules": "scopbench.signals.modules:RegulatoryModulesSVM",
    "fused-dna": "scopbench.signals.modules:FusedDNASVM",
}
PATHS = {name: entry.path for name, entry in METHODS.items()} | DNA_METHODS

# Those whose trained model needs no database and no pretrained model, and so fits in a file.
FOR_PROTEINS = (
    *("fused-sequence", "local-alignment", "pairwise", "fisher", "fisher-separate", "hmm"),
    *("mismatch", "spectrum", "perceptron", "blast", "length"),
)
STORABLE = (*FOR_PROTEINS, *DNA_METHODS)
DEFAULT_METHOD = "fused-sequence"  # the most accurate of them
DATABASE_SIZE = 10_000  # sequences, for E-values. It is fixed, so that none depends on the others

# What reads each kind of file that users bring as a method.
SUPPLIED = {
    "scores": "scopbench.supplied.scores:ScoreTable",
    "hits": "scopbench.supplied.hits:HitList",
    "embeddings": "scopbench.supplied.embeddings:EmbeddingFile",
    "gram": "scopbench.supplied.gram:GramFile",
}

# For users' own methods, in turn.
OWN_COLOURS = ("#7b2ff7", "#00a5a8", "#ff8c69", "#6b8e23", "#c71585", "#1e3a8a", "#b8860b")
