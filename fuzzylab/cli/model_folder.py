"""A saved model and the files that describe it, which are replaced together."""

from argparse import Namespace
from collections.abc import Iterable, Mapping
from pathlib import Path

from fuzzylab.cli.output import MODEL_FILE, check_writable, inputs_of
from fuzzylab.common.files import Content, refuse_to_replace, write_together
lazy from fuzzylab.model.fuzzy_model import FuzzyModel

REPORT, FRONT_PLOT, RELEVANCE_PLOT = "report.html", "front.svg", "relevance.svg"
PLOT_MAKER = "fuzzylab prune"

# What tells a file that a command wrote from a user's own of the same name.
_SIGNS = {
    REPORT: ("<p>The model predicts <strong>", "<footer>Made by fuzzylab"),
    FRONT_PLOT: (f">{PLOT_MAKER}<",),
    RELEVANCE_PLOT: (f">{PLOT_MAKER}<",),
}


class ModelFolder:
    """Made before the search, to fail then if it must. `companions` may be written beside it."""

    def __init__(self, model_file: Path, companions: Iterable[str], arguments: Namespace) -> None:
        self.model_file = model_file
        refuse_to_replace([model_file, *map(self.path_of, companions)], inputs_of(arguments))
        check_writable(model_file.parent)

    def path_of(self, companion: str) -> Path:
        prefix = "" if self.model_file.name == MODEL_FILE else f"{self.model_file.stem}-"
        return self.model_file.parent / (prefix + companion)

    def save(self, model: FuzzyModel, companions: Mapping[str, Content]) -> None:
        """The report and plots of the model that this one replaces go with it."""
        files = {self.path_of(name): content for name, content in companions.items()}
        outdated = [name for name in _SIGNS if name not in companions and self._is_ours(name)]
        write_together({self.model_file: model.save, **files}, map(self.path_of, outdated))

    def _is_ours(self, companion: str) -> bool:
        try:
            content = self.path_of(companion).read_bytes()
        except OSError:
            return False
        return all(sign.encode() in content for sign in _SIGNS[companion])
