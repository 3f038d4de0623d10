"""FURIA: unordered rules, grown as RIPPER does and then made fuzzy."""
