"""Trained methods with E-values, for use on one's own sequences."""

from scopbench.detectors.detector import Detector
from scopbench.detectors.library import Library
from scopbench.detectors.scanning import scan
from scopbench.detectors.storage import load_model, save_model

__all__ = ["Detector", "Library", "load_model", "save_model", "scan"]
