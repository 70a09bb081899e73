"""The leaderboard as Markdown and as LaTeX."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from scopbench.evaluation.metrics import METRIC_NAMES
from scopbench.report import formats

_HEADER = [
    "Method",
    *(cell for name in METRIC_NAMES.values() for cell in (name, "dedup.")),
    *("CPU", "Memory"),
]
_LATEX_NAMES = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
}


class Caption(NamedTuple):
    title: str
    note: str
    withheld: str  # such as "families"
    parents: str  # such as "superfamilies"


def as_markdown(leaderboard: pd.DataFrame, caption: Caption) -> str:
    def row(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    lines = [_markdown(_sentences(leaderboard, caption)), "", row(_HEADER)]
    lines.append(row(["---", *["--:"] * len(_HEADER[1:])]))
    for heading, methods in formats.by_outside_data(leaderboard):
        lines.append(row([f"**{heading}**", *[""] * len(_HEADER[1:])]))
        lines += [row([_markdown(method["title"]), *_cells(method)]) for method in methods]
    return "\n".join(lines) + "\n"


def as_latex(leaderboard: pd.DataFrame, caption: Caption) -> str:
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}.",
        r"\begin{table*}",
        rf"\caption{{{_latex(_sentences(leaderboard, caption))}}}",
        r"\resizebox{\linewidth}{!}{%",
        rf"\begin{{tabular}}{{l{'r' * len(_HEADER[1:])}}}",
        r"\toprule",
        " & ".join(_HEADER) + r" \\",
    ]
    for heading, methods in formats.by_outside_data(leaderboard):
        lines += [r"\midrule", rf"\multicolumn{{{len(_HEADER)}}}{{l}}{{\emph{{{heading}}}}} \\"]
        lines += [" & ".join([_latex(one["title"]), *_cells(one)]) + r" \\" for one in methods]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}}", r"\end{table*}", ""])


def _sentences(leaderboard: pd.DataFrame, caption: Caption) -> str:
    families, groups = leaderboard[["families", "superfamilies"]].iloc[0]
    return (
        f"{caption.title}. Means over {caption.withheld} (n = {families}), with 95% intervals from "
        f"a bootstrap over {caption.parents} (n = {groups}). Under dedup., test sequences that are "
        f"also in the training set are left out. {caption.note}"
    ).strip()


def _cells(method: dict[str, Any]) -> Iterator[str]:
    for metric in METRIC_NAMES:
        yield f"{formats.figure(method[metric])} {formats.interval(method, metric)}".strip()
        yield formats.deduplicated(method, metric)
    yield formats.duration(method["cpu_seconds"])
    yield formats.memory(method["peak_mb"])


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#$]", r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    def escaped(sign: re.Match[str]) -> str:
        return rf"\{_LATEX_NAMES[sign[0]]}{{}}" if sign[0] in _LATEX_NAMES else rf"\{sign[0]}"

    return re.sub(r"[\\~^<>|&%$#_{}]", escaped, " ".join(text.split()))
