"""Model files of earlier versions, brought up to date."""

from typing import Any

from fuzzylab.common.reading import Reading

VERSION = 2


def migrated(document: dict[str, Any]) -> dict[str, Any]:
    """The document in the present version. It is not checked, and `document` is not changed."""
    for step in _STEPS[document["version"] - 1 :]:
        document = step(document)
    return document


def _with_kinds(document: dict[str, Any]) -> dict[str, Any]:
    """Version 2 names the kind of each condition, and tells more of how columns are read."""
    rules = [rule | {"if": [*map(_with_kind, rule["if"])]} for rule in document["rules"]]
    columns = {
        side: [column | {"open_ended": False, "had_gaps": False} for column in document[side]]
        for side in ("inputs", "outputs")
    }
    return document | columns | {"rules": rules, "reading": Reading()._asdict()}


def _with_kind(condition: dict[str, Any]) -> dict[str, Any]:
    column = condition["column"]
    if "labels" in condition:
        first, last = condition["labels"]
        return {"kind": "labels", "column": column, "first": first, "last": last}
    if "categories" in condition:
        return {"kind": "categories", "column": column, "categories": condition["categories"]}
    a, b, c, d = condition["trapezoid"]
    return {"kind": "trapezoid", "column": column, "a": a, "b": b, "c": c, "d": d}


_STEPS = (_with_kinds,)
