"""Choosing what to train on: a user's files, a dataset's superfamilies, or some of each."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from pyhmmer.plan7 import Pipeline

from scopbench.alphabet import PROTEIN
from scopbench.blast import blast_evalues
from scopbench.datasets.dataset import Domain, fold_of, natural_order, superfamily_of
from scopbench.datasets.labelled import labelled_records
from scopbench.datasets.splits import MIN_TRAINED
from scopbench.detectors.detector import Detector
from scopbench.detectors.library import Library
from scopbench.detectors.reading import Reader
from scopbench.errors import InputError, listing
from scopbench.hmm.build import build_hmms, choose_guides, usable
from scopbench.hmm.hmmer import AMINO, digitized
from scopbench.methods.base import Method
from scopbench.progress import track
from scopbench.representations.in_memory import MemoryStore
from scopbench.words import counted

# How many unrelated domains each of the two searches is expected to take for homologs.
_FALSE_HOMOLOGS = 0.1
_MOST_QUERIES = 200
_FEW_NEGATIVES = 300
_log = logging.getLogger(__name__)


def train_on_files(detector: Detector, read: Reader, positives: Path, negatives: Path) -> Detector:
    members, others = list(read(positives, strict=True)), list(read(negatives))
    by_sequence = {record.sequence: record for record in members}
    shared = [record for record in others if record.sequence in by_sequence]
    # A few short windows of DNA may well be in both.
    if len(shared) > (0 if read.alphabet is PROTEIN else len(by_sequence) // 2):
        twin = by_sequence[shared[0].sequence]
        problem = f"the negative {shared[0].id!r} has the sequence of the positive {twin.id!r}"
        advice = "Remove it. For proteins, --dataset FILE leaves out all homologs"
        raise InputError.at(negatives, shared[0].line, f"{problem}. {advice}")
    return _fit(detector, [x.sequence for x in members], [Domain(x.id, x.sequence) for x in others])


def train_on_labelled(detector: Detector, read: Reader, path: Path) -> Detector:
    """Each header ends in 1 for a positive, and in 0 or -1 for a negative."""
    records = list(labelled_records(path, read(path)))
    negatives = [Domain(record.id, record.sequence) for record, is_ in records if not is_]
    return _fit(detector, [record.sequence for record, is_ in records if is_], negatives)


def train_against(detector: Detector, positives: list[str], domains: list[Domain]) -> Detector:
    """With the domains as negatives, less those that look homologous and all of their folds."""
    suspect = _homologous(positives, [domain.sequence for domain in domains])
    folds = {fold_of(domains[number].family) for number in suspect} - {""}
    kept = [d for n, d in enumerate(domains) if n not in suspect and fold_of(d.family) not in folds]
    message = "Left out of the negatives: %s that may be homologous%s."
    among = f", with the folds {listing(sorted(folds, key=natural_order))}" if folds else ""
    _log.info(message, counted(len(domains) - len(kept), "domain"), among)
    return _fit(detector, positives, kept)


def train_superfamilies(
    method: Method | str, domains: list[Domain], superfamilies: Sequence[str] = ()
) -> Library:
    """Each superfamily against the other folds. By default, all that have 10 domains or more."""
    members = defaultdict(list)
    for domain in domains:
        members[superfamily_of(domain.family)].append(domain)
    large = sorted((x for x in members if len(members[x]) >= MIN_TRAINED), key=natural_order)
    if unknown := [name for name in superfamilies if name not in members]:
        raise InputError(f"there is no superfamily {listing(unknown)}. Some are: {listing(large)}")
    if not (superfamilies or large):
        raise InputError(f"no superfamily has {MIN_TRAINED} domains. Name those that you want")
    return train_groups(method, {name: members[name] for name in superfamilies or large}, domains)


def train_groups(
    method: Method | str, groups: Mapping[str, list[Domain]], negatives: list[Domain]
) -> Library:
    """A model for each named group of positives, against the negatives of other folds."""
    everyone = chain(negatives, *groups.values())
    store, detectors = MemoryStore(domain.sequence for domain in everyone), []
    for name in track(list(groups), "training", "models"):
        folds = {fold_of(member.family) for member in groups[name]}
        others = [domain for domain in negatives if fold_of(domain.family) not in folds]
        positives = [member.sequence for member in groups[name]]
        detectors.append(_fit(Detector(method, name=name), positives, others, store))
    return Library(detectors)


def _fit(
    detector: Detector,
    positives: list[str],
    negatives: list[Domain],
    store: MemoryStore | None = None,
) -> Detector:
    if not negatives:
        raise InputError(f"no negatives are left for {detector.name}")
    if store is None:  # a library reports its own progress
        sizes = counted(len(positives), "positive"), counted(len(negatives), "negative")
        if len(negatives) < _FEW_NEGATIVES:
            _log.warning("With only %s, E-values are rough.", sizes[1])
        _log.info("Training on %s and %s.", *sizes)
    folds = [""] * len(positives) + [fold_of(domain.family) for domain in negatives]
    sequences = positives + [domain.sequence for domain in negatives]
    labels = np.repeat([1, 0], [len(positives), len(negatives)])
    return detector.fit(sequences, labels, folds, store=store)


def _homologous(positives: list[str], sequences: list[str]) -> set[int]:
    """The sequences that equal a positive, or that BLAST or the positives' HMMs find."""
    members = usable(positives)
    queries = choose_guides(members, _MOST_QUERIES) if len(members) > _MOST_QUERIES else members
    cutoff, size = _FALSE_HOMOLOGS / len(queries), sum(map(len, sequences))
    evalues = blast_evalues(list(queries), sequences, cutoff=cutoff, database_size=size)
    found = set(np.flatnonzero(np.isfinite(evalues).any(axis=0)).tolist())
    hmms, targets = build_hmms(members), digitized(sequences)
    for hmm in hmms:
        hits = Pipeline(AMINO, E=_FALSE_HOMOLOGS / len(hmms)).search_hmm(hmm, targets)
        found |= {int(hit.name) for hit in hits.reported}
    same = set(members)
    return found | {number for number, sequence in enumerate(sequences) if sequence in same}
