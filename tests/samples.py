"""Sequences for the tests: seeded random ones, and the bundled Swiss-Prot segments."""

import atexit
import shutil
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import mkdtemp

import numba
import numpy as np
import pytest

from scopbench.alphabet import AMINO_ACIDS
from scopbench.datasets.dataset import Role
from scopbench.datasets.prepare import load_dataset

DEMO_FASTA = Path(str(files("scopbench") / "data" / "demo.fasta"))
SMALL_ESM = "facebook/esm2_t6_8M_UR50D"
needs_esm = pytest.mark.esm  # which make test leaves to make test-esm
needs_programs = pytest.mark.skipif(
    not (shutil.which("mmseqs") and shutil.which("psiblast")),
    reason="needs MMseqs2 and BLAST+ on PATH; .ci/run installs them",
)


def random_protein(random, length, letters=AMINO_ACIDS):
    return "".join(random.choice(list(letters), length))


def mutated(random, sequence, share):
    letters = [random.choice(list(AMINO_ACIDS)) if random.random() < share else x for x in sequence]
    return "".join(letters)


@cache
def demo():
    return load_dataset(DEMO_FASTA)


def demo_family(family):
    return [domain.sequence for domain in demo().domains if domain.family == family]


@cache
def database():
    """A FASTA file with relatives of the demo's positives, each between flanks of 60 residues."""
    random, records = np.random.default_rng(0), []
    for number, sequence in enumerate(demo().distinct(Role.TRAIN_POSITIVE, Role.TEST_POSITIVE)):
        for share in (0.2, 0.35):
            before, after = (random_protein(random, 60) for _ in range(2))
            records.append(
                f">p{number}-{share}\n{before}{mutated(random, sequence, share)}{after}\n"
            )
    path = lasting_folder() / "database.fa"
    path.write_text("".join(records))
    return path


@cache
def thin_esm():
    """A folder with the first two layers of the smallest model, for tests that embed often."""
    from transformers import EsmModel, EsmTokenizer

    folder = lasting_folder()
    network = EsmModel.from_pretrained(SMALL_ESM, num_hidden_layers=2, ignore_mismatched_sizes=True)
    network.save_pretrained(folder)
    EsmTokenizer.from_pretrained(SMALL_ESM).save_pretrained(folder)
    return str(folder)


def lasting_folder():
    folder = Path(mkdtemp())
    atexit.register(shutil.rmtree, folder)
    return folder


def on_one_thread(function, *arguments, **options):
    threads = numba.get_num_threads()
    numba.set_num_threads(1)
    try:
        return function(*arguments, **options)
    finally:
        numba.set_num_threads(threads)
