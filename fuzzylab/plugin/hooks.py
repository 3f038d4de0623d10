"""The hooks that a plugin implements. Each returns `{name: component}`."""

from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("fuzzylab")
hookimpl = pluggy.HookimplMarker("fuzzylab")

HOOKS = {
    "encoding": "fuzzylab_encodings",
    "rule_learner": "fuzzylab_rule_learners",
    "operator": "fuzzylab_operators",
    "loop": "fuzzylab_loops",
    "objective": "fuzzylab_objectives",
    "relevance": "fuzzylab_relevance_measures",
    "sampler": "fuzzylab_samplers",
    "algorithm": "fuzzylab_algorithms",
    "rule_selector": "fuzzylab_rule_selectors",
    "tuner": "fuzzylab_tuners",
    "exporter": "fuzzylab_exporters",
    "condition": "fuzzylab_conditions",
    "t_norm": "fuzzylab_t_norms",
    "consequent": "fuzzylab_consequents",
    "combination": "fuzzylab_combinations",
}
PARTS_OF_A_MODEL = ("condition", "t_norm", "consequent", "combination")  # they take no settings


@hookspec
def fuzzylab_encodings() -> Any:
    """Genomes, their first population and their meaning: see `interfaces.Encoding`."""


@hookspec
def fuzzylab_rule_learners() -> Any:
    """From data and partitions to rules: see `interfaces.RuleLearner`."""


@hookspec
def fuzzylab_operators() -> Any:
    """Crossover, mutation, tuning and selection: see `interfaces.Operator`."""


@hookspec
def fuzzylab_loops() -> Any:
    """From one generation to the next: see `interfaces.Loop`."""


@hookspec
def fuzzylab_objectives() -> Any:
    """From a candidate model to a number: see `interfaces.Objective`."""


@hookspec
def fuzzylab_relevance_measures() -> Any:
    """From a firing matrix to a value a rule: see `interfaces.RelevanceMeasure`."""


@hookspec
def fuzzylab_samplers() -> Any:
    """The rows that a generation is scored on: see `interfaces.Sampler`."""


@hookspec
def fuzzylab_algorithms() -> Any:
    """Named compositions of the other kinds: see `fuzzylab.Algorithm`."""


@hookspec
def fuzzylab_rule_selectors() -> Any:
    """From a model to a front of its subsets: see `interfaces.RuleSelector`."""


@hookspec
def fuzzylab_tuners() -> Any:
    """From a model to one that fits better: see `interfaces.Tuner`."""


@hookspec
def fuzzylab_exporters() -> Any:
    """From a model to text or bytes in another format: see `interfaces.Exporter`."""


@hookspec
def fuzzylab_conditions() -> Any:
    """What a rule can ask of a column, such as a kind of fuzzy set: see `fuzzylab.Condition`."""


@hookspec
def fuzzylab_t_norms() -> Any:
    """How two degrees join: see `interfaces.TNorm`."""


@hookspec
def fuzzylab_consequents() -> Any:
    """What a rule can say of an output: see `fuzzylab.Consequent`."""


@hookspec
def fuzzylab_combinations() -> Any:
    """From fired rules to outputs: see `fuzzylab.Combination`."""
