"""From cells to numbers or categories, in one way for files and for frames."""
