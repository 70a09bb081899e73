"""What the Snakemake workflow needs of the package: its configuration, its plan and its jobs."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# The folder of the Snakefile: within an installed package, and above it in a checkout.
WORKFLOW = _PACKAGE / "_workflow" if (_PACKAGE / "_workflow").is_dir() else _PACKAGE.parents[1]
