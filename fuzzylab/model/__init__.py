"""The model: its parts, its inference and its file."""
