"""A model in another program's format."""

from typing import Any

from fuzzylab.errors import ModelError, PluginError
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plugin.binding import bind_component


def export(model: FuzzyModel, format: Any, **settings: Any) -> str:
    """The text that an exporter, such as "fll", "fis" or "latex", makes of the model."""
    if not isinstance(model, FuzzyModel):
        raise ModelError(
            f"export takes a FuzzyModel, such as an estimator's model_, not {type(model).__name__}."
        )
    model.check_plain("exported")
    text = bind_component("exporter", format, settings)(model)
    if not isinstance(text, str):
        raise PluginError(f"An exporter must return text, not {type(text).__name__}.")
    return text
