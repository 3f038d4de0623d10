"""Search schemes that spread a front along reference directions."""
