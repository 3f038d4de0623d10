"""A study's output folder, whose results, tables, plots and report are replaced together."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from fuzzylab.common.files import Content, refuse_to_replace, write_together

_LIST_OF_FILES = ".report-files.json"


def replace_outputs(out: Path, files: Mapping[str, Content], inputs: Mapping[Path, str]) -> None:
    """Write `files`, and remove those of an earlier report that are not among them."""
    earlier = set()
    with suppress(FileNotFoundError, ValueError, TypeError):
        earlier = set(json.loads((out / _LIST_OF_FILES).read_bytes())) - files.keys()
    found = [*out.glob("report.html"), *out.glob("tables/*"), *out.glob("plots/*")]
    outdated = [path for path in found if path.relative_to(out).as_posix() in earlier]
    contents = {out / name: content for name, content in files.items()}
    refuse_to_replace([*contents, *outdated], inputs)
    write_together(contents | {out / _LIST_OF_FILES: json.dumps(list(files))}, outdated)
