"""Make the bundled demo data: Swiss-Prot segments, labelled by alignment to SCOP 1.53 domains.

    python scripts/make_demo.py SCOP_1.53_FASTA SWISSPROT_FASTA > src/scopbench/data/demo.fasta

Needs MMseqs2 on PATH. No SCOP sequence is copied: a segment only takes the family of the domain
that it aligns to, over nearly the domain's whole length.
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from scopbench.alphabet import standardize
from scopbench.datasets.astral import read_astral
from scopbench.datasets.dataset import Domain, fold_of, superfamily_of
from scopbench.datasets.splits import MIN_WITHHELD, shuffled

# G proteins, nucleotide kinases, calmodulin-like EF-hands, homeodomains, thioltransferases
TEST_FAMILIES = {"3.32.1.8", "3.32.1.1", "1.41.1.5", "1.4.1.1", "3.42.1.1"}
TEST_SUPERFAMILIES = {superfamily_of(family) for family in TEST_FAMILIES}
SEGMENTS = 400
PER_TEST_FAMILY = 10
PER_OTHER_FOLD = 2
SEARCH = ["-s", "4", "-e", "1e-10", "-c", "0.9", "--cov-mode", "2", "--min-seq-id", "0.4"]
MAX_IDENTITY = 0.89


def candidates(domains: list[Domain]) -> list[Domain]:
    """One domain for each distinct sequence, with the test superfamilies first."""
    by_id = {domain.id: domain for domain in {d.sequence: d for d in domains}.values()}
    test_folds = {fold_of(family) for family in TEST_FAMILIES}
    ordered = [by_id[name] for name in shuffled(by_id, "demo")]
    return [d for d in ordered if superfamily_of(d.family) in TEST_SUPERFAMILIES] + [
        d for d in ordered if fold_of(d.family) not in test_folds
    ][:1200]


def search(queries: list[Domain], swissprot: Path) -> dict[str, list[Domain]]:
    """The segments that each query aligns to, best first."""
    with TemporaryDirectory() as folder:
        query_file, hit_file = Path(folder, "queries.fasta"), Path(folder, "hits.tsv")
        query_file.write_text("".join(f">{n}\n{d.sequence}\n" for n, d in enumerate(queries)))
        columns = ["--format-output", "query,target,tstart,tend,fident,bits,tseq"]
        command = ["mmseqs", "easy-search", str(query_file), str(swissprot), str(hit_file), folder]
        subprocess.run([*command, *SEARCH, *columns], check=True, stdout=sys.stderr)
        hits = [line.split("\t") for line in hit_file.read_text().splitlines()]

    segments: dict[str, list[Domain]] = {query.id: [] for query in queries}
    hits.sort(key=lambda hit: (-float(hit[5]), hit[1]))
    for number, accession, start, end, identity, _, protein in hits:
        if float(identity) < MAX_IDENTITY:
            query = queries[int(number)]
            sequence = standardize(protein[int(start) - 1 : int(end)])
            note = f"label transferred from {query.id} at {float(identity):.0%} identity"
            name = f"{accession}_{start}-{end}"
            segments[query.id].append(Domain(name, sequence, query.family, note))
    return segments


def select(queries: list[Domain], segments: dict[str, list[Domain]]) -> list[Domain]:
    chosen: dict[str, Domain] = {}  # by accession, so that no protein is used twice
    counts = Counter[str]()
    # The test superfamilies come round twice, since some have few domains.
    for query in [q for q in queries if superfamily_of(q.family) in TEST_SUPERFAMILIES] + queries:
        if query.family in TEST_FAMILIES:
            group, most = query.family, PER_TEST_FAMILY
        elif superfamily_of(query.family) in TEST_SUPERFAMILIES:
            group, most = query.family, MIN_WITHHELD - 1  # too few to become a test family
        else:
            group, most = fold_of(query.family), PER_OTHER_FOLD
        unused = [s for s in segments[query.id] if s.id.split("_")[0] not in chosen]
        if unused and counts[group] < most and len(chosen) < SEGMENTS:
            chosen[unused[0].id.split("_")[0]] = unused[0]
            counts[group] += 1
    return sorted(chosen.values(), key=lambda segment: (segment.family, segment.id))


if __name__ == "__main__":
    scop_file, swissprot_file = map(Path, sys.argv[1:])
    scop_domains = candidates(read_astral(scop_file))
    for segment in select(scop_domains, search(scop_domains, swissprot_file)):
        print(f">{segment.id} {segment.family} {segment.description}\n{segment.sequence}")
