"""The size of a model."""

import fuzzylab as fl


def rules(candidate: fl.Candidate) -> float:
    """The number of rules, without ELSE."""
    return candidate.n_rules


def conditions(candidate: fl.Candidate) -> float:
    """The number of conditions in all rules."""
    return candidate.n_conditions


def variables(candidate: fl.Candidate) -> float:
    """The number of inputs that some rule uses."""
    return candidate.n_variables


def labels(candidate: fl.Candidate) -> float:
    """The number of labels of the used inputs, and of Mamdani outputs."""
    return candidate.n_labels
