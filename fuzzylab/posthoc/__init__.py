"""Work on a finished model: relevance, rule selection, indices and export."""
