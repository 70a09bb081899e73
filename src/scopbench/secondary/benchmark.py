"""One method on the test chains, for the workflow's target `secondary`."""

from pathlib import Path

import pandas as pd

from scopbench.secondary.chains import Chain
from scopbench.secondary.measures import calibration, summary
from scopbench.secondary.predictor import NetworkScores, Predictor
from scopbench.tables import write_table


def evaluate(method: str, predictor: Predictor, chains: list[Chain], folder: Path) -> None:
    """Writes its predictions, measures and calibration, and its model if that is a network."""
    if isinstance(predictor.scores, NetworkScores):
        predictor.scores.save(folder / "model.npz")
    predictions = predictor.predict(chain.sequence for chain in chains)
    rows = [(x.id, x.structure(), y.structure) for x, y in zip(chains, predictions, strict=True)]
    tables = {
        "predictions": pd.DataFrame(rows, columns=["id", "true", "predicted"]),
        "measures": pd.DataFrame([summary(chains, predictions)]),
        "calibration": calibration(chains, predictions),
    }
    for name, table in tables.items():
        table.insert(0, "method", method)
        write_table(table, folder / f"{name}.tsv", digits=5)
