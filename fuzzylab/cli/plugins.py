"""`fuzzylab plugins`: every component's kind, origin, description and settings."""

import inspect
import warnings
from argparse import ArgumentParser, Namespace
from typing import Any

from fuzzylab.errors import FuzzylabError, Notice
from fuzzylab.plugin import registry
from fuzzylab.plugin.hooks import PARTS_OF_A_MODEL
lazy from fuzzylab.plugin.binding import resolve_component
lazy from fuzzylab.search.plan import lineage, resolve, tasks_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("kind", nargs="?", choices=registry.KINDS, help="list this kind alone")


def run(arguments: Namespace) -> int:
    with warnings.catch_warnings(action="ignore", category=Notice):  # listed below
        failures = registry.failures()
    for kind in [arguments.kind] if arguments.kind else registry.KINDS:
        print(kind)
        for name in registry.names(kind):
            try:
                description, *details = _describe(kind, name)
            except FuzzylabError as error:
                description, details = f"BROKEN: {error}", []
            print(f"  {name} [{registry.origin(kind, name)}]: {description}")
            for line in details:
                print(f"      {line}")
        print()
    for plugin, reason in failures.items():
        print(f"The plugin {plugin!r} is broken and was skipped. {reason}")
    return 0


def _describe(kind: str, name: str) -> list[str]:

    component = registry.get(kind, name)
    if kind != "algorithm":
        documented = getattr(component, "func", component)
        summary = (inspect.getdoc(documented) or "(no description)").split("\n\n")[0]
        direction = " Maximised." if getattr(component, "maximize", False) else ""
        settings = {} if kind in PARTS_OF_A_MODEL else resolve_component(kind, name, {}).settings()
        return [" ".join(summary.split()) + direction, *_listed("settings", settings)]
    lines = [component.description or "(no description)"]
    for task in tasks_of(name):
        plan = resolve(name, task)
        parts = {
            role: ",".join(p.name for p in found) for role, found in plan.parts.items() if found
        }
        lines += _listed(task, parts)
    presets = [preset for layer in lineage(name) for preset in layer.presets]
    return lines + _listed("settings", plan.settings()) + [f"preset: {p}" for p in presets]


def _listed(title: str, values: dict[str, Any]) -> list[str]:
    entries = [
        f"{name} (required)" if value is inspect.Parameter.empty else f"{name}={value}"
        for name, value in values.items()
    ]
    return [f"{title}: {' '.join(entries)}"] if entries else []
