"""Components by kind and name, from installed plugins and from scripts."""

from fuzzylab.plugin.registry import (
    KINDS,
    add_plugin,
    failures,
    get,
    names,
    origin,
    register,
    temporary,
    unregister,
)

__all__ = [
    "KINDS",
    "add_plugin",
    "failures",
    "get",
    "names",
    "origin",
    "register",
    "temporary",
    "unregister",
]
