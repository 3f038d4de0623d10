"""The sizes at which rounding is cut off, in the definitions and in every kernel."""

NOISE = 1e-12  # a membership this small is the rounding of an exact zero
UNDERFLOW = 1e-250  # rules whose strengths add up to less have not fired
CRISP = 1e300  # the slope of a vertical edge
