"""Whatever is done to a file, its parser gives a result or an `InputError`."""

from contextlib import suppress

import numpy as np
import pytest

from scopbench.alphabet import DNA
from scopbench.conservation import Tracks
from scopbench.datasets.astral import read_astral
from scopbench.datasets.classification import read_classification, read_names
from scopbench.datasets.dataset import Dataset, Domain, Task
from scopbench.datasets.labelled import labelled_records
from scopbench.datasets.membership import read_membership
from scopbench.datasets.task_table import read_tasks
from scopbench.errors import InputError
from scopbench.fasta import Record, read_proteins, stream_fasta
from scopbench.secondary.chains import read_chains
from scopbench.signals.meme import read_meme
from scopbench.supplied.gram import GramFile
from scopbench.supplied.hits import HitList
from scopbench.supplied.scores import ScoreTable

DOMAINS = [Domain(name, "MKW" + name.upper()) for name in "acde"]
DATASET = Dataset(DOMAINS, [Task("t", "t", np.array([1, 2, 3, 4], np.uint8))]).blind()
HIT = "\t35.5\t90\t3\t1\t1\t90\t2\t91\t1e-3\t50\n"


def supplied(kind):
    return lambda path: kind(file=str(path)).read(DATASET)


PARSERS = {
    "scores": (supplied(ScoreTable), "task\tid\tscore\nt\td\t1.5\nt\te\t-2e-3\n"),
    "hits": (supplied(HitList), f"a\td{HIT}e\ta{HIT}"),
    "gram": (supplied(GramFile), ",a,c,d,e\na,2,0,1,0\nc,0,2,0,1\nd,1,0,2.5,0\ne,0,1,0,2\n"),
    "astral": (read_astral, ">d1 a.1.1.1 (A:) one\nmkw\nLE\n>d2/b.1.2.3\nGGLSL*\n"),
    "dna": (
        lambda x: list(labelled_records(x, stream_fasta(x, DNA))),
        ">1\nACGN\n>w label=-1\nacgu\n",
    ),
    "classification": (
        lambda x: read_classification(x, list("acd")),
        "id,fold,superfamily,family\na,1,2,3\nc,1,2,4\nd,2,1,1\n",
    ),
    "dir.cla": (
        lambda x: read_classification(x, list("ac")),
        "a\t1dlw\tA:\ta.1.1.1\t1\nc\t2\t-\tb.1.1.2\t2\n",
    ),
    "names": (read_names, "# note\n1\tcf\ta.1\t-\tGlobin-like\n2\tfa\ta.1.1.1\t-\tGlobins\n"),
    "membership": (lambda x: read_membership(x, DOMAINS), "example 1.1.1.1\na 1\nc 2\nd 3\ne 4\n"),
    "tasks": (
        lambda x: read_tasks(x, DOMAINS),
        "task\tid\tsplit\tlabel\nt\ta\ttrain\t1\nt\tc\ttrain\t0\nt\td\ttest\t1\nt\te\ttest\t0\n",
    ),
    "chains": (read_chains, "id,len,input,expected\n1,3,MKW,LHE\n"),
    "meme": (
        lambda x: read_meme(x, most=3, widest=9),
        "MEME version 4\nMOTIF a b\nletter-probability matrix: w= 2\n1 0 0 0\n0.2 0.3 0.4 0.1\n",
    ),
    "tracks": (lambda x: Tracks(x).added_to(Record("w", "", "ACG", 1)), "v\t1\t1\nw\t0.1\tNA\t1\n"),
}
PIECES = [*b'>\n\r\t ,;"#.-=*0\0\xff', b"\xc2\xa0", b"\xef\xbb\xbf", b"\xc2\xb2", b"1e999", b"nan"]


def mutated(random, text):
    for _ in range(random.integers(1, 4)):
        start, piece = random.integers(len(text) + 1), PIECES[random.integers(len(PIECES))]
        stop = start + random.geometric(0.3)
        piece = bytes([piece]) if isinstance(piece, int) else piece
        middle = [b"", piece, piece + text[start:stop], text[start:stop] * 2][random.integers(4)]
        text = text[:start] + middle + text[stop:]
    return text


@pytest.mark.parametrize(("parse", "text"), PARSERS.values(), ids=PARSERS)
def test_a_damaged_file_never_gives_a_traceback(parse, text, tmp_path, pytestconfig):
    random, path = np.random.default_rng(0), tmp_path / "file"
    path.write_text(text)
    assert parse(path)
    for _ in range(pytestconfig.getoption("fuzz")):
        path.write_bytes(mutated(random, text.encode()))
        with suppress(InputError):
            parse(path)


def test_too_many_sequences_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("scopbench.fasta.MAX_DOMAINS", 2)
    (tmp_path / "file").write_text(">a\nMKW\n>b\nMKW\n>c\nMKW\n")
    with pytest.raises(InputError, match="line 5: a dataset may have 2 sequences"):
        read_proteins(tmp_path / "file")
