"""Signals in DNA: the weighted-degree and regulatory-modules kernels, and POIMs."""
