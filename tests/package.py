"""An installed scopbench, away from its checkout: `make package`. It installs all that it needs."""

import os
import subprocess
import sys

import pytest
from project import ROOT

UV = ROOT / ".tools" / "bin" / "uv"


def run(*command, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(list(map(str, command)), cwd=folder, env=environment, check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_from_an_empty_folder(source, tmp_path):
    home, work = tmp_path / "my tools", tmp_path / "my work"
    work.mkdir()
    run(UV, "build", "--wheel", "--out-dir", tmp_path, folder=ROOT)
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(UV, "venv", "--python", sys.executable, home, folder=tmp_path)
    run(UV, "pip", "install", "--compile-bytecode", "--python", home, package, folder=tmp_path)
    run(home / "bin/scopbench", "run", "--demo", "--quiet", "rules", folder=work)
    assert (work / "results/report.html").stat().st_size > 10_000
    (work / "in.fa").write_text(">a\nMKVLAEW\n")
    run(home / "bin/scopbench", "secondary", "in.fa", folder=work)
