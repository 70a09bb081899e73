"""Learners that see their training examples only through the rows of a kernel matrix."""
