"""FARC-HD: mined association rules, screened, then selected and tuned."""
