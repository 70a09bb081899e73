#!/usr/bin/env bash
# Jobs must run the very code that Snakemake fingerprinted, so they get a link and not a copy.
set -euo pipefail
packages=$("$CONDA_PREFIX/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
ln -s "$SCOPBENCH_PACKAGE" "$packages/scopbench"
