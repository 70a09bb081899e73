"""Sums over all local alignments of two chains, be they sequences or profiles."""
