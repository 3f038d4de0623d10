"""ANFIS: first-order Sugeno rules, by least squares and gradient steps."""
