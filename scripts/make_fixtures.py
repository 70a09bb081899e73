"""Write a small model of each storable method, and what it says of a few sequences.

Run it for each new method, and each new format version. What exists must never change.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from scopbench.detectors import Detector, Library, save_model
from scopbench.detectors.storage import VERSION
from scopbench.pipeline.sources import domains_of
from scopbench.registry import DNA_METHODS, STORABLE
from scopbench.tables import read_table, write_table

FIXTURES = Path(__file__).parents[1] / "tests" / "fixtures"

domains = domains_of("demo", classified=True)
positives = [d.sequence[:36] for d in domains if d.family.startswith("1.41.")][:2]
negatives = [d.sequence[:36] for d in domains if not d.family.startswith("1.41.")][::60]
proteins = positives + negatives, [domains[0].sequence, domains[-1].sequence, positives[0][3:]]
random = np.random.RandomState(0)
drawn = ["".join(random.choice(list("ACGT"), 18)) for _ in range(24)]
windows = [x[:6] + "CACGTG" * (n % 2) + x[6 + 6 * (n % 2) :] for n, x in enumerate(drawn)]
figures = FIXTURES / f"format-{VERSION}.tsv"
tables = [read_table(figures)] if figures.exists() else []
for method in STORABLE:
    if (model := FIXTURES / f"format-{VERSION}" / f"{method}.model").exists():
        continue
    X, sequences = (windows[:20], windows[20:]) if method in DNA_METHODS else proteins
    y = np.arange(len(X)) % 2 if method in DNA_METHODS else np.arange(len(X)) < len(positives)
    detector = Detector(method).fit(X, y)
    save_model(detector, model)
    library = Library([detector])
    scores, evalues = library.scores(sequences)[:, 0], library.evalues(sequences)[:, 0]
    tables.append(
        pd.DataFrame({"method": method, "sequence": sequences, "score": scores, "evalue": evalues})
    )
write_table(pd.concat(tables), figures, digits=8)
