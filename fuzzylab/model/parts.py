"""The model's built-in parts, offered through the hooks as any plugin's are."""

from fuzzylab.plugin.components import Lazy
from fuzzylab.plugin.hooks import hookimpl


@hookimpl
def fuzzylab_conditions() -> dict[str, Lazy]:
    return {
        "labels": Lazy(".conditions:Labels"),
        "trapezoid": Lazy(".conditions:Trapezoid"),
        "gaussian": Lazy(".conditions:Gaussian"),
        "categories": Lazy(".conditions:OneOf"),
        "other_categories": Lazy(".conditions:NoneOf"),
        "missing": Lazy(".conditions:Missing"),
    }


@hookimpl
def fuzzylab_t_norms() -> dict[str, Lazy]:
    return {
        "min": Lazy(".t_norms:minimum"),
        "product": Lazy(".t_norms:product"),
        "lukasiewicz": Lazy(".t_norms:lukasiewicz"),
    }


@hookimpl
def fuzzylab_consequents() -> dict[str, Lazy]:
    return {
        "constant": Lazy(".consequents:Constant"),
        "label": Lazy(".consequents:OutputLabel"),
        "class_shares": Lazy(".consequents:ClassShares"),
        "odds": Lazy(".consequents:Odds"),
        "linear": Lazy(".linear:Linear"),
    }


@hookimpl
def fuzzylab_combinations() -> dict[str, Lazy]:
    return {
        "mean": Lazy(".voting:Mean"),
        "winner": Lazy(".voting:Winner"),
        "sum": Lazy(".adding:Sum"),
        "centre_of_gravity": Lazy(".gravity:CentreOfGravity"),
    }
