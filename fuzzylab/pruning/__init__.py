"""Firing matrices, and ranking rules by their relevance."""
