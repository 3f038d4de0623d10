"""Self-contained HTML pages: one skeleton, with tables and figures embedded.

A template is named by its path in the package. It extends `report/page.html`, fills the block
`content`, and may use the macros `table(frame)` and `picture(figure, description)`.
"""

from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from matplotlib.figure import Figure

from fuzzylab.common.about import VERSION


def figure_bytes(figure: Figure, file_format: str = "svg") -> bytes:
    """The figure as an SVG, PDF or PNG file. The same figure always gives the same bytes."""
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(file_format)
    buffer = BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "fuzzylab"}):
        figure.savefig(buffer, format=file_format, metadata=undated, dpi=150)
    return buffer.getvalue()


def _data_address(figure: Figure | bytes) -> str:
    svg = figure if isinstance(figure, bytes) else figure_bytes(figure)
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}"


def render_page(template: str, title: str, **values: Any) -> str:
    """Fill a template. Every value is escaped; a figure is a `Figure` or the bytes of an SVG."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parents[1]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["data_address"] = _data_address
    return environment.get_template(template).render(title=title, version=VERSION, **values)
