"""Exports that run without fuzzylab: one walk over a model, and a dialect for each format."""
