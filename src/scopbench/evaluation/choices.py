"""Choosing among the variants of a method."""

from collections.abc import Mapping, Sequence

import pandas as pd


def choose(summary: pd.DataFrame, grids: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """Each grid's variants, best first by ROC50 and then by ROC. A tie goes to the earlier one."""
    means = summary.set_index("method")[["roc50", "roc"]]
    ranked = {
        grid: means.loc[list(variants)].sort_values(["roc50", "roc"], ascending=False)
        for grid, variants in grids.items()
    }
    table = pd.concat(ranked, names=["grid"]).reset_index()
    return table.assign(chosen=(~table["grid"].duplicated()).astype(int))
