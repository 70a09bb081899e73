"""Does all that docs/tutorial.md says, in an empty folder. `make tutorial` runs it."""

import os
import re
import subprocess
import sys
from pathlib import Path

from scopbench.tables import read_table

TUTORIAL = Path(__file__).parents[1] / "docs/tutorial.md"


def test_the_tutorials_commands_work(tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    printed = []
    for language, text in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text(), re.DOTALL):
        if language == "sh":
            done = subprocess.run(
                ["bash", "-euc", text],
                cwd=tmp_path,
                env={**os.environ, "PATH": path},
                capture_output=True,
                text=True,
                check=False,
            )
            assert done.returncode == 0, done.stderr
            printed.append(done.stderr)
        else:  # its first line names the file
            (tmp_path / text.split()[1]).write_text(text)

    assert "pairs against the others" in printed[1]
    assert re.search(r"^score_shard +1$", printed[2], re.MULTILINE)  # the hits, and nothing again
    board = read_table(tmp_path / "results/demo/leaderboard.tsv").set_index("method")
    own = ["pairs", "mmseqs", "tfidf-linearsvc__C=0.1", "tfidf-linearsvc__C=10", "mm-k=4-m=1"]
    assert len(board) == 7 + len(own)
    assert (board.loc[own, "roc50"] > 0.3).all()
    assert "leaderboard.tsv" in (tmp_path / "workflow.html").read_text()

    whole, part = (
        read_table(tmp_path / f"results/{name}/metrics.tsv") for name in ("demo", "custom")
    )
    same = "method == 'mmseqs' and family == '3.32.1.8'"
    assert part.query(same)["roc50"].tolist() == whole.query(same)["roc50"].tolist()
