"""The product's version and its one line of description."""

VERSION = "0.2.0"
SUMMARY = "Small, readable fuzzy rule models from tables, by genetic search."
