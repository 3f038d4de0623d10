"""The sizes below which a degree counts as zero, in the definitions and in every kernel."""

NOISE = 1e-12  # a membership this small is the rounding of an exact zero
UNDERFLOW = 1e-250  # rules whose strengths add up to less have not fired
