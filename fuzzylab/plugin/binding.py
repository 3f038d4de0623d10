"""Giving a component its settings, and what it asks of the run, by parameter name."""

from annotationlib import Format
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from inspect import Parameter, Signature, isclass, signature
from typing import Any

from fuzzylab.errors import SettingError, choices
from fuzzylab.plugin import registry
from fuzzylab.plugin.components import Part, name_of

FROM_THE_RUN = ("data", "rng", "seed", "encoding", "max_rules", "evaluator")
REQUIRED = Parameter.empty

# How many leading parameters of a function are the arguments of its call.
_OF_TWO = ("rule_learner", "relevance", "sampler", "rule_selector", "tuner", "loop")
_ARGUMENTS = dict.fromkeys(_OF_TWO, 2) | {"encoding": 0}
_NAMED = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)


def signature_of(component: Any) -> Signature:
    """Its annotations stay unread: a plugin may import their names for type checking alone."""
    return signature(component, annotation_format=Format.FORWARDREF)


def takes_arguments(operator: Any) -> list[str]:
    """The names of the one or two arguments of an operator whose role is not known."""
    call = operator.__call__ if isclass(operator) else operator
    leading = list(signature_of(call).parameters.values())[isclass(operator) :][:2]
    return [
        parameter.name
        for parameter in leading
        if parameter.default is REQUIRED
        and parameter.kind != Parameter.KEYWORD_ONLY
        and parameter.name not in FROM_THE_RUN
    ]


def _accepts(operator: Any, n_arguments: int) -> bool:
    is_class = isclass(operator)
    try:
        call = signature_of(operator.__call__ if is_class else operator)
        bound = call.bind_partial(*[None] * (is_class + n_arguments))
    except ValueError:  # a built-in function has no signature
        return True
    except TypeError:
        return False
    return bound.arguments.keys().isdisjoint(FROM_THE_RUN)


def parameters(kind: str, component: Any, n_arguments: int | None = None) -> dict[str, Any]:
    """The parameters that are filled by name, with their defaults."""
    try:
        every = list(signature_of(component).parameters.values())
    except TypeError, ValueError:  # an encoding that is already built, or a built-in function
        return {}
    if isclass(component):
        n_arguments = 0
    elif n_arguments is None and kind == "operator":
        n_arguments = len(takes_arguments(component))
    elif n_arguments is None:
        n_arguments = _ARGUMENTS.get(kind, 1)
    return {
        parameter.name: parameter.default
        for position, parameter in enumerate(every)
        if parameter.kind in _NAMED
        and (position >= n_arguments or parameter.kind == Parameter.KEYWORD_ONLY)
    }


@dataclass(frozen=True)
class Resolved:
    """A component with every name in it looked up, so that any process can build it.

    `defaults` are its named parameters; `nested` are those that are components themselves.
    """

    kind: str
    name: str
    component: Any
    defaults: Mapping[str, Any]
    nested: Mapping[str, Resolved | None]

    def walk(self) -> Iterator[Resolved]:
        """This component and all those inside it."""
        yield self
        for inner in self.nested.values():
            yield from inner.walk() if inner else ()

    def settings(self) -> dict[str, Any]:
        """The settings that it takes, nested ones too, with their defaults."""
        return {
            name: default.name if isinstance(default, Part) else default
            for resolved in self.walk()
            for name, default in resolved.defaults.items()
            if name not in FROM_THE_RUN and not resolved._given_at_call(name)
        }

    def in_force(self, given: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
        """The name of this component and of each inside it, with the settings that it runs with."""
        for resolved in self.walk():
            own = replace(resolved, nested={}).settings()
            yield resolved.name, {name: given.get(name, value) for name, value in own.items()}

    def bind(self, values: Mapping[str, Any]) -> Any:
        """The component, ready to call; a class is built."""
        keywords = {name: values[name] for name in self.defaults if name in values}
        keywords |= {name: inner and inner.bind(values) for name, inner in self.nested.items()}
        for name, default in self.defaults.items():
            if default is REQUIRED and name not in keywords and not self._given_at_call(name):
                raise SettingError(f"The {self.kind} {self.name!r} needs the setting {name!r}.")
        if isclass(self.component):
            return self.component(**keywords)
        return partial(self.component, **keywords) if keywords else self.component

    def _given_at_call(self, name: str) -> bool:
        return self.kind == "relevance" and name == "model" and not isclass(self.component)


def resolve_component(
    kind: str,
    given: Any,
    options: Mapping[str, Any],
    n_arguments: int | None = None,
    enclosing: tuple[Any, ...] = (),
) -> Resolved:
    """Look up a name or take an object, and do the same for the components nested in it."""
    if isinstance(given, Resolved):
        return given
    component = registry.resolve(kind, given)
    name = given if isinstance(given, str) else name_of(component)
    if any(component is outer for outer in enclosing):
        raise SettingError(f"The {kind} {name!r} cannot be a part of itself.")
    if kind in ("operator", "loop") and n_arguments and not _accepts(component, n_arguments):
        raise SettingError(
            f"The {kind} {name!r} does not fit this part, which gives it {n_arguments} arguments."
        )
    defaults = parameters(kind, component, n_arguments)
    nested = {}
    for key, default in defaults.items():
        if isinstance(default, Part):
            inner = options.get(key, default.name)
            path = (*enclosing, component)
            nested[key] = inner and resolve_component(default.kind, inner, options, None, path)
    return Resolved(kind, name, component, defaults, nested)


def bind_component(kind: str, given: Any, settings: Mapping[str, Any], **from_the_run: Any) -> Any:
    """One component outside a toolbox, ready to call. A misspelt setting is an error."""
    resolved = resolve_component(kind, given, settings)
    check_settings(settings, resolved.settings(), f"The {kind} {resolved.name!r}")
    return resolved.bind({**settings, **from_the_run})


def check_settings(given: Any, known: Any, owner: str) -> None:
    for name in given:
        if name not in known:
            raise SettingError(f"{owner} has no setting {name!r}. {choices(name, sorted(known))}")
