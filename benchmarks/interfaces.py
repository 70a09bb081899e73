"""Time each feature through each interface, on 50, 4,000 and 40,000 sequences.

    python benchmarks/interfaces.py FASTA INDEX [--only PATTERN]

FASTA is what `scripts/make_large.py` writes, and INDEX a run's `homologs/index`. Each time is that
of a new process on one core, so it includes start-up, reading and writing. A cold process has no
compiled code to load.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pooch
import typer

from scopbench.alphabet import DNA
from scopbench.datasets.dataset import Domain, fold_of, superfamily_of
from scopbench.datasets.download import fetch
from scopbench.datasets.labelled import labelled_records
from scopbench.datasets.splits import shuffled
from scopbench.fasta import stream_fasta
from scopbench.pipeline.config import with_defaults
from scopbench.pipeline.sources import domains_of
from scopbench.registry import DNA_METHODS, PATHS

SIZES = (50, 4000, 40_000)
FAMILY, WITHHELD, TRAINED = "c.1.9.12", 5, 20
PATIENCE = 10  # seconds, past which a feature is not run on ten times as much
# These search for, or embed, every sequence. The runs on SCOP 1.53 show what that costs.
SLOWEST = ("profile", "profile-alignment", "esm", "fused")
WINDOW = slice(150, 250)  # of a splice site's 398 bases

READ = """
from pathlib import Path
from scopbench.fasta import stream_fasta
records = list(stream_fasta(Path("{}")))
X = [record.sequence for record in records]
"""
KERNEL = READ.format("all.fa") + "from scopbench.kernels import {0}\n{0}(X, X[:500])"
FISHER = READ.format("all.fa") + (
    "from scopbench.hmm import build_hmms, fisher_scores\nfisher_scores(build_hmms(X[:1])[0], X)"
)
METHOD = """
from pkgutil import resolve_name
method, y = resolve_name({0!r})(), [record.description == "1" for record in records]
method.set_params(**{{key: {1!r} for key in method.get_params() if key == "homologs"}})
method.fit(X[::2], y[::2]).decision_function(X[1::2])
"""
# A child's peak memory starts at the size of its parent, so a small process stands between.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6)
"""


class Feature(NamedTuple):
    interface: str
    name: str
    command: list[str]
    sizes: tuple[int, ...] = SIZES
    again: bool = False  # in the folder as its first run left it


def features(index: str) -> Iterator[Feature]:
    def api(name: str, code: str) -> Feature:
        return Feature("API", f"`{name}`", [sys.executable, "-c", code])

    def command(interface: str, name: str, words: str) -> Feature:
        program = str(Path(sys.executable).with_name("scopbench"))
        return Feature(interface, name, [program, *words.split()])

    for kernel in ("spectrum_kernel", "mismatch_kernel", "local_alignment_kernel"):
        yield api(kernel, KERNEL.format(kernel))
    yield api("fisher_scores", FISHER)
    for method, path in PATHS.items():
        file = "windows.fa" if method in DNA_METHODS else "labelled.fa"
        feature = api(method, READ.format(file) + METHOD.format(path, index))
        yield feature._replace(sizes=SIZES[:1]) if method in SLOWEST else feature

    for method in ("mismatch", "fused-sequence"):
        model = f"../{method}.model"  # trained on 4,000 sequences
        for name, words in {
            "train": f"--labelled labelled.fa --method {method} -o out/model",
            "predict": f"{model} all.fa -o out/table",
            "scan": f"{model} all.fa -o out/table",
        }.items():
            yield command("command", f"`{name}`, {method}", f"{name} {words}")
        explain = command("command", f"`explain`, {method}", f"explain {model} all.fa -o out")
        yield explain._replace(sizes=SIZES[:1])
    yield command("command", "`secondary`", "secondary all.fa -o out/table")

    data = f"--cores 1 --config outdir=out fasta=all.fa families=[{FAMILY}]"
    yield command("workflow", "`export`", f"export {data}")
    yield command("workflow", "`evaluate`", f"evaluate --embeddings vectors.npz {data} methods=[]")
    yield command("workflow", "`run`", f"run {data}")
    yield command("workflow", "`run`, with nothing to do", f"run {data}")._replace(again=True)


def write_inputs(domains: list[Domain], windows: list[str], size: int, folder: Path) -> None:
    """One family, some of the rest of its superfamily, and other folds to make up the size."""
    related = [x for x in domains if superfamily_of(x.family) == superfamily_of(FAMILY)]
    members = [x for x in related if x.family == FAMILY][:WITHHELD]
    members += [x for x in related if x.family != FAMILY and not x.family.endswith(".0")][:TRAINED]
    chosen = (members + [x for x in domains if fold_of(x.family) != fold_of(FAMILY)])[:size]
    texts = {
        "all.fa": [f">{x.id} {x.family}\n{x.sequence}\n" for x in chosen],
        "labelled.fa": [f">{x.id} {int(x in members)}\n{x.sequence}\n" for x in chosen],
        "windows.fa": windows[:size],
    }
    folder.mkdir()
    for name, records in texts.items():
        (folder / name).write_text("".join(records))
    vectors = np.random.default_rng(0).normal(size=(len(chosen), 480)).astype(np.float32)
    vectors[: len(members)] += 0.5
    np.savez(folder / "vectors.npz", ids=[x.id for x in chosen], vectors=vectors)


def splice_sites() -> list[str]:
    """With a few positives first, so that the smallest sample has some."""
    entry = with_defaults({})["signals"]["splice-sites"]
    path = fetch(entry["folder"], pooch.os_cache("scopbench"), **entry["train"])
    windows = list(labelled_records(path, islice(stream_fasta(path, DNA), max(SIZES))))
    first = [window for window in windows if window[1]][:10]
    ordered = first + [window for window in windows if window not in first]
    return [f">{n} {int(is_)}\n{x.sequence[WINDOW]}\n" for n, (x, is_) in enumerate(ordered)]


def run(command: list[str], folder: Path, cache: Path) -> tuple[float, float]:
    """Seconds, and the GB of its largest process."""
    limits = dict.fromkeys(("NUMBA_NUM_THREADS", "OMP_NUM_THREADS"), "1")
    environment = os.environ | limits | {"NUMBA_CACHE_DIR": str(cache)}
    launched = [sys.executable, "-c", LAUNCHER, *command]
    done = subprocess.run(launched, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, memory = map(float, done.stdout.split())
    return seconds, memory


def measure(feature: Feature, folder: Path, cache: Path) -> tuple[float, float]:
    shutil.rmtree(folder / "out", ignore_errors=True)
    if feature.again:
        run(feature.command, folder, cache)
    return run(feature.command, folder, cache)


def row_of(feature: Feature, root: Path, cache: Path) -> list[str]:
    cold = "" if feature.again else f"{measure(feature, root / str(SIZES[0]), cache)[0]:.1f}"
    costs: list[tuple[float, float]] = []
    for size in feature.sizes:
        if len(costs) < 2 or costs[1][0] - costs[0][0] < PATIENCE:
            costs.append(measure(feature, root / str(size), cache))
    warm = [f"{seconds:.1f}" for seconds, _ in costs] + [""] * (len(SIZES) - len(costs))
    return [feature.interface, feature.name, cold, *warm, f"{costs[-1][1]:.1f}"]


def main(fasta: str, index: Path, only: str = "") -> None:
    by_id = {domain.id: domain for domain in domains_of(fasta, classified=True)}
    domains, windows = [by_id[name] for name in shuffled(by_id, "interfaces")], splice_sites()
    everything = list(features(str(index.absolute())))
    wanted = [x for x in everything if re.search(only, f"{x.interface} {x.name}")]
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        for size in SIZES:
            write_inputs(domains, windows, size, root / str(size))
        for feature in everything:
            if feature.name.startswith("`train`"):
                model = f"../{feature.name.split()[-1]}.model"
                if any(model in other.command for other in wanted):
                    run([*feature.command[:-1], model], root / str(SIZES[1]), root / "cache")

        print("| interface | feature | 50, cold | 50 | 4,000 | 40,000 | GB |")
        print("|---|---|--:|--:|--:|--:|--:|")
        for number, feature in enumerate(wanted):
            print(f"| {' | '.join(row_of(feature, root, root / f'cache-{number}'))} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
