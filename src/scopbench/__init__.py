"""The SCOP remote-homology benchmarks, with exact and fast baselines."""
