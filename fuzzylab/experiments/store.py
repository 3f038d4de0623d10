"""Results on disk: plain JSON with a format version, a file a run, named by what made it."""

import json
from pathlib import Path
from typing import Any

from fuzzylab.common.files import write_atomically
from fuzzylab.errors import DataError
from fuzzylab.search.provenance import plain

FORMAT = 1


def to_json(value: Any) -> str:
    """`value` as JSON. NumPy's numbers and arrays become plain, any other object its name."""
    return json.dumps(value, default=plain, ensure_ascii=False)


def write_document(path: Path, kind: str, content: dict[str, Any]) -> None:
    """Write a line a key, and for `runs` a line a run, so that two files compare well."""
    document: dict[str, Any] = {"kind": kind, "format": FORMAT} | content
    lines = [
        f'"{key}": [\n' + ",\n".join(map(to_json, value)) + "\n]"
        if key == "runs"
        else f'"{key}": {to_json(value)}'
        for key, value in document.items()
    ]
    write_atomically(path, "{\n" + ",\n".join(lines) + "\n}\n")


def read_document(path: Path, kind: str) -> dict[str, Any]:
    """What `write_document` wrote."""
    try:
        content = json.loads(path.read_bytes())
    except FileNotFoundError as error:
        raise DataError(f"{path} does not exist.") from error
    except ValueError as error:
        raise DataError(f"{path} is damaged: {error}.") from error
    if not isinstance(content, dict) or content.pop("kind", None) != kind:
        raise DataError(f"{path} holds no {kind}.")
    if (found := content.pop("format", None)) != FORMAT:
        raise DataError(f"{path} has format {found}, and this fuzzylab reads format {FORMAT}.")
    return content


class Store:
    """The outcomes of runs by key: in `out`/runs, or in memory when there is no `out`."""

    def __init__(self, out: Path | None) -> None:
        self.folder = out and out / "runs"
        self.memory: dict[str, dict[str, Any]] = {}

    def put(self, key: str, outcome: dict[str, Any]) -> None:
        if self.folder:
            write_document(self.folder / f"{key}.json", "fuzzylab run", outcome)
        else:
            self.memory[key] = outcome

    def get(self, key: str) -> dict[str, Any]:
        if self.folder:
            return read_document(self.folder / f"{key}.json", "fuzzylab run")
        return self.memory[key]

    def has_succeeded(self, key: str) -> bool:
        """False for a run that is missing, damaged or failed: each is run again."""
        try:
            return "members" in self.get(key)
        except DataError, KeyError:
            return False
