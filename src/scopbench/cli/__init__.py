"""The command line. It imports little, so that it answers at once."""

import atexit
import gc

import typer

from scopbench.cli import detectors, secondary, workflow

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode="rich")
app.add_typer(workflow.app)
app.add_typer(detectors.app)
app.add_typer(secondary.app)


@app.callback()
def main() -> None:
    """The SCOP remote-homology benchmarks, with exact and fast baselines, and their detectors."""
    # Searching the libraries' objects for garbage takes a third of a short command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
