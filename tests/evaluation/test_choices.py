import pandas as pd

from scopbench.evaluation.choices import choose


def test_each_grid_chooses_by_roc50_then_roc_then_order():
    summary = pd.DataFrame(
        [("a1", 0.99, 0.5), ("a2", 0.8, 0.6), ("a3", 0.9, 0.6), ("b1", 1, 1), ("b2", 1, 1)],
        columns=["method", "roc", "roc50"],
    )
    choices = choose(summary, {"a": ["a1", "a2", "a3"], "b": ["b2", "b1"]})
    assert choices["method"].tolist() == ["a3", "a2", "a1", "b2", "b1"]
    assert choices["chosen"].tolist() == [1, 0, 0, 1, 0]
