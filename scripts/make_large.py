"""Make the 40,000 sequences of docs/performance.md: `make_large.py DATABASE FASTA`.

They are SCOPe 2.07 at 40%, and segments of Swiss-Prot that are labelled by the domain that found
them. They measure cost, and are no benchmark of accuracy.
"""

import sys
from pathlib import Path

from scopbench.datasets.splits import shuffled
from scopbench.files import write_text
from scopbench.pipeline.sources import domains_of
from scopbench.representations.homologs import HomologSearch

SIZE, FOR_EACH, BATCH = 40_000, 20, 400

database, output = sys.argv[1:]
domains = {domain.id: domain for domain in domains_of("scope-2.07-40", classified=True)}
headers = {domain.sequence: f"{domain.id} {domain.family}" for domain in domains.values()}
waiting = [domains[name] for name in shuffled(domains, "large")]
while waiting and len(headers) < SIZE:
    batch, waiting = waiting[:BATCH], waiting[BATCH:]
    alignments = HomologSearch(database).align([domain.sequence for domain in batch])
    for domain, alignment in zip(batch, alignments, strict=True):
        whole = [x for x in alignment.homologs if len(x.segment) >= 0.7 * len(domain.sequence)]
        for homolog in whole[:: len(whole) // FOR_EACH + 1]:
            headers.setdefault(homolog.segment, f"s{len(headers)} {domain.family}")
records = [f">{header}\n{sequence}\n" for sequence, header in headers.items()]
write_text("".join(records[:SIZE]), Path(output))
