"""What conditions and consequents share: their words, their checks and their record in a file."""

import re
from dataclasses import dataclass, fields, replace
from functools import cache
from string import Formatter
from typing import Any, ClassVar, Self

from fuzzylab.errors import ModelError
from fuzzylab.model.domain import Domain, number
from fuzzylab.model.phrases import pattern, unmasked
from fuzzylab.model.words import number_text, term_text

_once_a_class: Any = cache  # mypy takes a dataclass's class for unhashable


@dataclass(frozen=True)
class Worded:
    """A frozen dataclass whose fields are numbers, or text if they are annotated `str`.

    `form` gives its words, with each field in braces: "near {centre} (sd {sd})". A part with
    other fields, or with several forms, defines `text`, `parse` and `checked` itself, and an
    `example` of its words for the contract check. One that reads its column's labels sets
    `uses_partition`.
    """

    form: ClassVar[str] = ""
    example: ClassVar[str] = ""
    uses_partition: ClassVar[bool] = False

    def text(self, domain: Domain) -> str:
        """The words after "is"."""
        detail = self.detail(domain)
        words = {
            name: term_text(value) if isinstance(value, str) else number_text(value, detail)
            for name, value in self.parameters.items()
        }
        return self.form.format_map(words)

    def brief(self, domain: Domain) -> str:
        """The same for a small cell of a plot."""
        return self.text(domain)

    def detail(self, domain: Domain) -> float:
        """Numbers are printed to a hundredth of this, and with at least four digits."""
        return domain.column.span / 10

    @classmethod
    def parse(cls, phrase: str, domain: Domain) -> Self | None:
        """What `text` wrote, or None for the words of another kind. Quoted text is masked."""
        expression, names = _reader(cls)
        if not (found := expression.fullmatch(phrase)):
            return None
        kinds = _kinds(cls)
        values = {
            name: unmasked(word) if kinds[name] else float(word)
            for name, word in zip(names, found.groups(), strict=True)
        }
        return cls.about(domain, **values)

    @classmethod
    def about(cls, domain: Domain, **parameters: Any) -> Self:
        return cls(**parameters)

    def check(self, domain: Domain) -> None:
        """Raise a `ModelError` if the numbers make no sense."""

    def checked(self, domain: Domain) -> Self:
        """An equal part that holds plain Python values alone, or a `ModelError`."""
        values = self.parameters
        if self.uses_partition:
            domain.label(0)
        for name, is_text in _kinds(type(self)).items():
            what = f"The {name} of a {type(self).__name__} on {domain.column.name!r}"
            if not is_text:
                values[name] = number(values[name], what)
            elif not isinstance(values[name], str):
                raise ModelError(f"{what} must be text, not {values[name]!r:.40}.")
        plain = replace(self, **values)
        plain.check(domain)
        return plain

    @property
    def parameters(self) -> dict[str, Any]:
        """The fields, without the column."""
        return {name: getattr(self, name) for name in _kinds(type(self))}

    def record(self) -> dict[str, Any]:
        """JSON values for the model file."""
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """The inverse of `record`. The model calls `checked` next."""
        return cls(**{key: _frozen(value) for key, value in record.items()})

    def restored(self, shown: Self, exact: Self) -> Self:
        """This part, as edited from `shown`, with the digits of `exact` where it is unchanged."""
        before, digits = shown.parameters, exact.parameters
        kept = {key: digits[key] for key, value in self.parameters.items() if value == before[key]}
        return replace(self, **kept)


@_once_a_class
def _kinds(cls: Any) -> dict[str, bool]:
    """For each parameter, whether it is text."""
    return {f.name: f.type in (str, "str") for f in fields(cls) if f.name != "column"}


@_once_a_class
def _reader(cls: Any) -> tuple[re.Pattern[str], list[str]]:
    expression, names = "", []
    for literal, name, _, _ in Formatter().parse(cls.form):
        signs = re.findall(r"\w+| |.", literal)
        # Letter case is ignored, and so are spaces beside a sign.
        expression += "".join(
            " ?" if sign == " " else sign.lower() if sign.isalnum() else f" ?{re.escape(sign)} ?"
            for sign in signs
        )
        if name:
            expression += "([^-+*/(),]+?)" if _kinds(cls)[name] else "NUMBER"
            names.append(name)
    return pattern(expression), names


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
