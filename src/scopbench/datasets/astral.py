"""Reading ASTRAL FASTA files, whose headers carry the SCOP classification."""

import re
from pathlib import Path

from scopbench.datasets.classification import FAMILY_CODE, read_classification
from scopbench.datasets.dataset import Domain
from scopbench.errors import InputError
from scopbench.fasta import Record, read_proteins

# >d3sdha_ 1.1.1.1.1 name    >d1dlwa_ a.1.1.1 (A:) name    >d1vkya_/e.53.1.1
_HEADER = re.compile(
    rf"(?P<id>\S+?)[ /|](?P<family>{FAMILY_CODE})(?:\.\d+)*(?: (?P<description>.*))?", re.IGNORECASE
)


def read_astral(
    path: Path,
    classification: Path | None = None,
    *,
    classified: bool = True,
    family_level: int | None = None,
) -> list[Domain]:
    """The domains of a FASTA file, classified by their headers or else by a table.

    With `classified=False`, a domain may have no classification.
    """
    records = read_proteins(path)
    domains = [_from_header(record) for record in records]
    lacking = (
        "no SCOP classification in its header; the id must be followed by "
        "class.fold.superfamily.family, as in '>d1dlwa_ a.1.1.1' or '>d3sdha_ 1.1.1.1.1'. "
        "Or give a table, as classification=FILE"
    )
    if classification is not None:
        families = read_classification(classification, [d.id for d in domains], family_level)
        domains = [domain._replace(family=families.get(domain.id, "")) for domain in domains]
        lacking = f"no row in {classification}"

    seen = set()
    for record, domain in zip(records, domains, strict=True):
        if classified and not domain.family:
            raise InputError.at(path, record.line, f"{domain.id!r} has {lacking}")
        if domain.id in seen:
            raise InputError.at(path, record.line, f"duplicate id {domain.id!r}")
        seen.add(domain.id)
    return domains


def _from_header(record: Record) -> Domain:
    header = _HEADER.fullmatch(f"{record.id} {record.description}".strip())
    if header is None:
        return Domain(record.id, record.sequence, description=record.description)
    family, description = header["family"].lower(), header["description"] or ""
    return Domain(header["id"], record.sequence, family, description)
