"""Secondary structure by the hidden Markov model of Wei-Mou Zheng, and its baselines."""
