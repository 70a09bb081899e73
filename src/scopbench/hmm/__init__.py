"""Profile HMMs: building them, scoring with them, and their Fisher scores."""

from scopbench.hmm.build import build_hmms
from scopbench.hmm.scores import fisher_scores, forward_scores

__all__ = ["build_hmms", "fisher_scores", "forward_scores"]
