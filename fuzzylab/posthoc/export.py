"""A model in another program's format."""

from typing import Any

from fuzzylab.errors import ModelError, PluginError
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plugin.binding import bind_component


def export(model: FuzzyModel, format: Any, **settings: Any) -> Any:
    """The text that an exporter, such as "sql", makes of the model; "excel" gives bytes."""
    if not isinstance(model, FuzzyModel):
        raise ModelError(
            f"export takes a FuzzyModel, such as an estimator's model_, not {type(model).__name__}."
        )
    model.check_plain("exported")
    content = bind_component("exporter", format, settings)(model)
    if not isinstance(content, str | bytes):
        raise PluginError(f"An exporter must return text or bytes, not {type(content).__name__}.")
    return content
