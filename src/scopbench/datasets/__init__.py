"""From files of sequences to a dataset of tasks."""
