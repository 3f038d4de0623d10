"""The size of a model."""

import fuzzylab as fl
from fuzzylab.kit import index
from fuzzylab_plugins.interpretability.anatomy import dissect, is_subset


@index("rule complexity")
def rules(candidate: fl.Candidate) -> float:
    """The number of rules, without ELSE."""
    return candidate.n_rules


@index("rule complexity")
def conditions(candidate: fl.Candidate) -> float:
    """The number of conditions in all rules."""
    return candidate.n_conditions


@index("partition complexity")
def variables(candidate: fl.Candidate) -> float:
    """The number of inputs that some rule uses."""
    if not is_subset(candidate):
        return candidate.n_variables
    anatomy, kept = dissect(candidate)
    return anatomy.sets.n_variables(kept)


@index("partition complexity")
def labels(candidate: fl.Candidate) -> float:
    """The number of labels of the used inputs, and of Mamdani outputs."""
    if not is_subset(candidate):
        return candidate.n_labels
    anatomy, kept = dissect(candidate)
    return anatomy.sets.n_labels(kept)
