"""Lateral tuning of labels, with rule selection."""
