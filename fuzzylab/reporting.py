"""One self-contained HTML page about a fitted model."""

from fuzzylab.report.model_page import model_report

__all__ = ["model_report"]
