"""Composing components into a DEAP toolbox, running it, and the front that results."""
