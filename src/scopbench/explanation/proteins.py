"""Explaining a detector of proteins."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scopbench.alphabet import AMINO_ACIDS, PROTEIN, Alphabet, bases, standardized
from scopbench.blosum import background
from scopbench.detectors.detector import Detector
from scopbench.detectors.library import Library, is_on_kmers, kmer_weights
from scopbench.errors import InputError
from scopbench.explanation.motifs import Motif, motifs_of_positives
from scopbench.explanation.oligomers import kmer_importances
from scopbench.explanation.residues import by_posteriors, by_substitution
from scopbench.explanation.states import state_importances
from scopbench.methods.fisher import FisherSVM
from scopbench.methods.kernel import KernelMethod
from scopbench.progress import track
from scopbench.representations.alignment_sums import AlignmentSums

MAX_EXPLAINED = 2000  # residues, since the cost grows with the square of the length


def residue_importances(detector: Detector, X: list[str]) -> list[NDArray[np.float64]]:
    """For each residue, the score less its mean when that residue is drawn from the background."""
    sequences, method = standardized(X), detector.method_
    for sequence in sequences:
        if problem := fault_in(sequence):
            raise InputError(f"a sequence {problem}")
    if isinstance(method, KernelMethod) and isinstance(
        gram := method.representation(), AlignmentSums
    ):
        return by_posteriors(method, gram, sequences, background())
    library, each = Library(detector), track(sequences, "importances", "sequences")
    return [by_substitution(lambda X: library.scores(X)[:, 0], x, background()) for x in each]


def fault_in(sequence: str, alphabet: Alphabet = PROTEIN) -> str | None:
    if (length := len(bases(sequence))) > MAX_EXPLAINED:
        return f"has {length:,} residues. Explain its domains, of up to {MAX_EXPLAINED:,}"
    return None if alphabet.known_lengths([sequence])[0] > 1 else "has fewer than 2 known residues"


def top_motifs(detector: Detector, count: int = 5) -> list[Motif]:
    """Of the training positives that the detector keeps as its `examples_`."""
    examples = [x[:MAX_EXPLAINED] for x in detector.examples_ if count]
    examples = [example for example in examples if not fault_in(example)]
    return motifs_of_positives(examples, residue_importances(detector, examples), PROTEIN, count)


def top_kmers(detector: Detector, count: int = 100) -> pd.DataFrame | None:
    """For a string kernel with k up to 5, on the scale of a typical positive's score."""
    method = detector.method_
    if not (isinstance(method, KernelMethod) and is_on_kmers(method)):
        return None
    weights = kmer_weights([method])
    if weights.table is None:
        return None
    shape = (len(AMINO_ACIDS),) * weights.k
    table = weights.table.reshape(shape) / np.median(weights.norms(detector.examples_)).clip(min=1)
    importances = kmer_importances(table, background()).ravel()
    best = np.argsort(-importances, kind="stable")[:count]
    kmers = ["".join(AMINO_ACIDS[code] for code in np.unravel_index(n, shape)) for n in best]
    return pd.DataFrame(
        {"kmer": kmers, "importance": importances[best], "weight": table.flat[best]}
    )


def match_states(detector: Detector) -> pd.DataFrame | None:
    """For SVM-Fisher: each state's mean importance to its HMM's SVM, over the `examples_`."""
    method = detector.method_
    if not isinstance(method, FisherSVM):
        return None
    tables = []
    for number, (hmm, svm) in enumerate(method.experts_, start=1):
        importances = state_importances(svm, method.features(hmm, detector.examples_), hmm.M)
        states = {"state": np.arange(1, hmm.M + 1), "residue": list(hmm.consensus.upper())}
        tables.append(pd.DataFrame({"hmm": number, **states, "importance": importances.mean(0)}))
    return pd.concat(tables, ignore_index=True)
