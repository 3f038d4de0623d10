"""Sizes past which input is refused. docs/files.md lists them."""

MAX_COLUMNS = 20_000
MAX_CATEGORIES = 1_000
MAX_CLASSES = 500
MAX_LABELS = 99
MAX_RULES = 25_000
MAX_MODEL_BYTES = 200_000_000
MAX_MAGNITUDE = 1e45  # keeps every squared error far below the penalty of a refused candidate
MIN_ROWS = 2
