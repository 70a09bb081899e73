import pandas as pd

from scopbench.evaluation.leaderboard import COLUMNS
from scopbench.report.typeset import Caption, as_latex, as_markdown

FIGURES = dict.fromkeys(COLUMNS[3:], 0.5) | {"families": 54, "superfamilies": 23, "peak_mb": None}
BOARD = pd.DataFrame(
    [
        {"title": "a_b|c", "outside_data": "NR", **FIGURES, "roc50": 0.9, "cpu_seconds": 200},
        {"title": "plain", "outside_data": "none", **FIGURES},
    ]
)
CAPTION = Caption("<script>\\input{x} 5% &\n$", "", "families", "superfamilies")


def test_markdown_keeps_text_as_text_and_outside_data_apart():
    caption, _, *table = as_markdown(BOARD, CAPTION).splitlines()
    assert caption.startswith(r"\<script\>\\input{x} 5% \& \$. Means")
    firsts = [row.split(" | ")[0] for row in table[2:]]
    assert firsts == ["| **No outside data**", "| plain", "| **With outside data**", r"| a\_b\|c"]
    assert table[-1].split(" | ")[1:3] == ["0.900 [0.500, 0.500]", "0.500"]
    assert {row.replace(r"\|", "").count("|") for row in table} == {10}


def test_latex_keeps_text_as_text():
    latex = as_latex(BOARD, CAPTION)
    assert r"\textless{}script\textgreater{}\textbackslash{}input\{x\} 5\% \& \$. Means" in latex
    [row] = [line for line in latex.splitlines() if line.startswith(r"a\_b\textbar{}c & 0.900")]
    assert row.count("&") == 8
    assert "3.3 min" in row
