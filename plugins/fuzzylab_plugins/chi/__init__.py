"""Chi's classifier, with rule weights."""
