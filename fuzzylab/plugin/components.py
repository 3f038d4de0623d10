"""What plugins use to declare components. Nothing here imports a heavy library."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

DEFAULT_ALGORITHM = "compact"  # of both estimators and of `fuzzylab fit`
DEFAULT_LOOP = "mu_plus_lambda"  # of an algorithm that has `mate` or `mutate`
DEFAULT_MEASURE = "pqr"  # of `relevance`, and of what `fuzzylab prune` shows


@dataclass(frozen=True)
class Lazy:
    """A component that is imported when first used: `Lazy("package.module:name")`.

    In a hook's result, ".module:name" starts at the package of the plugin's module.
    """

    path: str

    def load(self) -> Any:
        return resolve_name(self.path)


@dataclass(frozen=True)
class Part:
    """The default of a setting that is itself a component.

    With `def __init__(self, *, measure: Any = Part("relevance", "pqr"))`, users may pass another
    name or an object as `measure`, and the class receives the component, ready to call.
    """

    kind: str
    name: str | None


def maximize[Objective](objective: Objective) -> Objective:
    """Mark an objective as one to maximise."""
    objective.maximize = True  # type: ignore[attr-defined]
    return objective


class Algorithm:
    """A named composition of parts and settings.

    Args:
        base: the algorithm, or its name, that this one is a variant of.
        description: one line for `fuzzylab plugins`.
        tasks: "regression", "classification" or both; by default those of `base`, or both.
        multi_output: whether it takes several numeric targets; by default as `base`, or True.
        regression, classification: options that hold for that task alone.
        several_outputs: options that hold for several numeric targets alone.
        presets: named sets of options, which users choose with `preset=NAME`.
        options: the parts and settings, as `build_toolbox` takes them.
    """

    def __init__(
        self,
        base: str | Algorithm | None = None,
        *,
        description: str = "",
        tasks: tuple[str, ...] | None = None,
        multi_output: bool | None = None,
        regression: dict[str, Any] | None = None,
        classification: dict[str, Any] | None = None,
        several_outputs: dict[str, Any] | None = None,
        presets: dict[str, dict[str, Any]] | None = None,
        **options: Any,
    ) -> None:
        self.base, self.description = base, description
        self.tasks, self.multi_output = tasks, multi_output
        self.by_task = {"regression": regression or {}, "classification": classification or {}}
        self.several_outputs = several_outputs or {}
        self.presets, self.options = presets or {}, options

    def __repr__(self) -> str:
        options = [f"{key}={value!r}" for key, value in self.options.items()]
        return f"Algorithm({', '.join([repr(self.base), *options])})"


def name_of(component: Any) -> str:
    """What to call a component that was given as an object."""
    inner = getattr(component, "func", component)  # see through functools.partial
    return getattr(inner, "__name__", type(inner).__name__)
