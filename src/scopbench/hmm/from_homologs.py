"""Profile HMMs in the manner of SAM-T98 (Karplus, Barrett & Hughey 1998)."""

from functools import lru_cache
from io import BytesIO
from itertools import islice
from typing import NamedTuple

from pyhmmer.easel import MSAFile
from pyhmmer.plan7 import HMM, Background

from scopbench.hmm.build import choose_guides, usable
from scopbench.hmm.hmmer import AMINO, builder, digitized, recruiter
from scopbench.homologs.alignment import Alignment, Homolog, distinct
from scopbench.homologs.thinning import most_novel, thin_homologs

_IN_SEED, _OWN, _SHARED = 100, 30, 150  # counts of homologs, limited for speed and not tuned
_ROUNDS = 2  # chosen on the development set


class Models(NamedTuple):
    hmms: tuple[HMM, ...]
    homologs: tuple[Homolog, ...]  # all that they could learn from


@lru_cache(maxsize=1)  # the two halves of a generated task have the same positives
def build_homolog_hmms(alignments: tuple[Alignment, ...], guides: int) -> Models:
    """One model for each of a few guides among the alignments' queries.

    A model starts from its guide's alignment. It then recruits among the queries, their homologs
    and its own, and is rebuilt from what aligns to it. HMMER weights the sequences by position.
    """
    alignment_of = {alignment.query: alignment for alignment in alignments}
    members = usable(alignment_of)
    shared = thin_homologs(alignments, _SHARED)
    hmms, used = [], list(shared)
    for guide in choose_guides(members, guides):
        own = tuple(islice(most_novel(alignment_of[guide]), _IN_SEED))
        segments = [homolog.segment for homolog in distinct([*shared, *own[:_OWN]])]
        hmms.append(_refined(_seed(Alignment(guide, own)), [*members, *segments]))
        used += own
    return Models(tuple(hmms), tuple(distinct(used)))


def _seed(alignment: Alignment) -> HMM:
    with MSAFile(BytesIO(alignment.to_a3m().encode()), "a2m", digital=True, alphabet=AMINO) as file:
        msa = file.read()
    msa.name = "guide"
    return builder().build_msa(msa, Background(AMINO))[0]


def _refined(hmm: HMM, candidates: list[str]) -> HMM:
    targets = digitized(candidates)
    for _ in range(_ROUNDS):
        hits = recruiter().search_hmm(hmm, targets)
        if not any(hit.domains.included for hit in hits.included):  # as for a tiny guide
            break
        msa = hits.to_msa(AMINO, digitize=True, all_consensus_cols=True)
        msa.name = "guide"
        hmm = builder().build_msa(msa, Background(AMINO))[0]
    return hmm
