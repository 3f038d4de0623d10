"""A model as text: printed, parsed and edited."""
