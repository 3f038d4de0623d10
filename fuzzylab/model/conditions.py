"""The built-in kinds of condition."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import isinf, log, nan, sqrt
from typing import Self

import numpy as np

from fuzzylab.data.schema import UNSEEN
from fuzzylab.errors import ModelError, choices
from fuzzylab.model.condition import EVERYWHERE, Condition, Corners
from fuzzylab.model.domain import Domain, number
from fuzzylab.model.floors import CRISP, NOISE
from fuzzylab.model.phrases import NEGATION, listed, pattern, unmasked
from fuzzylab.model.words import number_text, word_text

ONE_OF = pattern(r"one of ?\{(.*)}")
_OTHER_THAN = pattern(r"other than(?: ?\{(.*)}| (.+))")
_OPEN_RUN = pattern(r"at (least|most) (.+)")
_TO = pattern(" to ")
_TRAPEZOID = pattern(r"about NUMBER(?: to NUMBER)? ?\( ?from NUMBER to NUMBER ?\)")
_MISSING = pattern(r"(not )?missing( ?\(a gap\))?")
_NEVER_A_NAME = pattern(r"(not )?missing ?\(a gap\)|other than ?\{.*}")


def edges(corners: Corners) -> tuple[float, float, float, float]:
    """Where a trapezoid's core begins, the slope up to there, its end, and the slope after."""
    a, b, c, d = corners
    rise = (0.0, 0.0) if isinf(b) else (b, _slope(b - a))
    fall = (0.0, 0.0) if isinf(c) else (c, _slope(d - c))
    return *rise, *fall


def _slope(width: float) -> float:
    return min(1 / width, CRISP) if width > 0 else CRISP


def trapezoid(x: np.ndarray, corners: Corners) -> np.ndarray:
    """The membership of each value in a trapezoid, whose ends may be open or vertical."""
    left, rise, right, fall = edges(corners)
    with np.errstate(over="ignore"):
        degree = np.minimum(1.0 - np.maximum((left - x) * rise, (x - right) * fall), 1.0)
    return np.where(degree > NOISE, degree, 0.0)


@dataclass(frozen=True)
class Labels(Condition):
    """The labels `first` to `last`, counted from 0, of the model's partition of a column."""

    first: int
    last: int

    example = "at least medium"
    uses_partition = clips = True

    def degree(self, x: np.ndarray, domain: Domain) -> np.ndarray:
        return trapezoid(x, self.corners(domain))

    def corners(self, domain: Domain) -> Corners:
        return domain.labels.corners(self.first, self.last)

    def text(self, domain: Domain) -> str:
        names = domain.labels.names
        first, last = word_text(names[self.first]), word_text(names[self.last])
        if self.first == self.last:
            return first
        if (self.first == 0) == (self.last == len(names) - 1):
            return f"{first} to {last}"
        return f"at most {last}" if self.first == 0 else f"at least {first}"

    def brief(self, domain: Domain) -> str:
        return self.text(domain).replace("at least ", "≥ ", 1).replace("at most ", "≤ ", 1)

    @classmethod
    def parse(cls, phrase: str, domain: Domain) -> Self | None:
        run = _run(phrase, domain)
        return run and cls(domain.column.name, *run)

    def checked(self, domain: Domain) -> Self:
        first, last = domain.label(self.first), domain.label(self.last)
        if first > last:
            raise ModelError(f"The labels of {self.column!r} run backwards.")
        return replace(self, first=first, last=last)


def _is_name(phrase: str, domain: Domain) -> bool:
    """Whether it is a label or a category. The forms that exist to tell from one never are."""
    return unmasked(phrase) in domain.words and not _NEVER_A_NAME.fullmatch(phrase)


def _run(phrase: str, domain: Domain) -> tuple[int, int] | None:
    words = domain.words
    last = len(words) - 1
    if (found := _OPEN_RUN.fullmatch(phrase)) and unmasked(found[2]) in words:
        label = words.index(unmasked(found[2]))
        return (label, last) if found[1].lower() == "least" else (0, label)
    ends = [unmasked(end) for end in _TO.split(phrase)]
    if len(ends) == 2 and set(ends) <= set(words):
        return words.index(ends[0]), words.index(ends[1])
    if _is_name(phrase, domain):
        return (words.index(unmasked(phrase)),) * 2
    if (found := NEGATION.fullmatch(phrase)) and not NEGATION.match(found[1]):
        if not (run := _run(found[1], domain)):
            return None
        if (run[0] == 0) == (run[1] == last):
            name = domain.column.name
            raise ModelError(f"'not' needs an outer label of {name!r}; write two rules.")
        return (run[1] + 1, last) if run[0] == 0 else (0, run[0] - 1)
    return None


@dataclass(frozen=True)
class Trapezoid(Condition):
    """A rule's own fuzzy set: it rises from a to b, is 1 up to c, and falls to 0 at d."""

    a: float
    b: float
    c: float
    d: float

    example = "about 4 to 6 (from 2 to 9)"
    clips = True

    def degree(self, x: np.ndarray, domain: Domain) -> np.ndarray:
        return trapezoid(x, self.corners(domain))

    def corners(self, domain: Domain) -> Corners:
        return self.a, self.b, self.c, self.d

    def text(self, domain: Domain) -> str:
        a, b, c, d = (number_text(corner, self.d - self.a) for corner in self.corners(domain))
        return f"about {b if b == c else f'{b} to {c}'} (from {a} to {d})"

    def brief(self, domain: Domain) -> str:
        b, c = (number_text(edge, domain.column.span) for edge in (self.b, self.c))
        return f"≈ {b}" if b == c else f"{b} to {c}"

    @classmethod
    def parse(cls, phrase: str, domain: Domain) -> Self | None:
        if not (found := _TRAPEZOID.fullmatch(phrase)):
            return None
        b, c, a, d = found.groups()
        return cls(domain.column.name, float(a), float(b), float(c or b), float(d))

    def checked(self, domain: Domain) -> Self:
        what = f"A corner on {self.column!r}"
        a, b, c, d = corners = [number(corner, what) for corner in self.corners(domain)]
        if not a <= b <= c <= d:
            raise ModelError(f"The corners on {self.column!r} must rise, not be {corners}.")
        is_plain = type(self.a) is type(self.b) is type(self.c) is type(self.d) is float
        return self if is_plain else replace(self, a=a, b=b, c=c, d=d)


@dataclass(frozen=True)
class Gaussian(Condition):
    """exp(-((x - centre) / sd)² / 2)."""

    centre: float
    sd: float

    form = "near {centre} (sd {sd})"

    def degree(self, x: np.ndarray, domain: Domain) -> np.ndarray:
        with np.errstate(over="ignore"):
            return np.exp(-0.5 * ((x - self.centre) / self.sd) ** 2)

    def corners(self, domain: Domain) -> Corners:
        foot = 2 * sqrt(2 * log(2)) * self.sd  # the triangle is half true where the bell is
        return self.centre - foot, self.centre, self.centre, self.centre + foot

    def detail(self, domain: Domain) -> float:
        return self.sd

    def brief(self, domain: Domain) -> str:
        return f"{number_text(self.centre, self.sd)} ± {self.sd:.2g}"

    def check(self, domain: Domain) -> None:
        if self.sd <= 0:
            raise ModelError(f"The sd on {self.column!r} must be positive, not {self.sd:g}.")


@dataclass(frozen=True)
class _Categories(Condition):
    categories: tuple[str, ...]

    categorical = True

    def degree(self, x: np.ndarray, domain: Domain) -> np.ndarray:
        is_true = np.zeros(len(domain.words) + 1)  # the last takes the -1 of a new category
        is_true[self.codes(domain)] = 1.0
        return is_true[x.astype(np.int64)]

    def codes(self, domain: Domain) -> list[int]:
        """The positions of the categories of which it is true, rising; -1 stands for new ones."""
        return sorted(set(map(domain.words.index, self.categories)))

    def runs(self, domain: Domain) -> list[tuple[int, int]]:
        """The first and the last of each stretch of `codes`."""
        codes = np.array(self.codes(domain))
        stretches = np.split(codes, np.flatnonzero(np.diff(codes) > 1) + 1)
        return [(stretch.item(0), stretch.item(-1)) for stretch in stretches]

    def checked(self, domain: Domain) -> Self:
        if isinstance(self.categories, str | Mapping):
            raise ModelError(f"The categories of {self.column!r} must be a tuple of their names.")
        for category in self.categories or ("",):
            if category not in domain.words:
                hint = choices(category, domain.words)
                raise ModelError(f"{self.column!r} has no category {category!r}. {hint}")
        return replace(self, categories=tuple(map(str, self.categories)))


@dataclass(frozen=True)
class OneOf(_Categories):
    """A set of categories."""

    example = "one of {red, blue}"

    def text(self, domain: Domain) -> str:
        words = [word_text(category) for category in self.categories]
        return words[0] if len(words) == 1 else f"one of {{{', '.join(words)}}}"

    def brief(self, domain: Domain) -> str:
        return ", ".join(self.categories)

    @classmethod
    def parse(cls, phrase: str, domain: Domain) -> Self | None:
        name, known = domain.column.name, domain.words
        if found := ONE_OF.fullmatch(phrase):
            return cls(name, tuple(dict.fromkeys(map(unmasked, listed(found[1]))))).checked(domain)
        if _is_name(phrase, domain):
            return cls(name, (unmasked(phrase),))
        found = NEGATION.fullmatch(phrase)
        if found and not NEGATION.match(found[1]) and (excluded := cls.parse(found[1], domain)):
            return cls(name, tuple(word for word in known if word not in excluded.categories))
        return None


@dataclass(frozen=True)
class NoneOf(_Categories):
    """Every category but these, new ones too."""

    example = "other than {red, blue}"

    def codes(self, domain: Domain) -> list[int]:
        return sorted({*range(int(UNSEEN), len(domain.words))} - {*super().codes(domain)})

    def text(self, domain: Domain) -> str:
        words = ", ".join(map(word_text, self.categories))
        is_bare = len(self.categories) == 1 and self.brief(domain) not in domain.words
        return f"other than {words}" if is_bare else f"other than {{{words}}}"

    def brief(self, domain: Domain) -> str:
        return f"other than {', '.join(self.categories)}"

    @classmethod
    def parse(cls, phrase: str, domain: Domain) -> Self | None:
        # A category may be called "other than red", and then the words are its name.
        if not (excluded := excluded_by(phrase)) or _is_name(phrase, domain):
            return None
        return cls(domain.column.name, excluded).checked(domain)


def excluded_by(phrase: str) -> tuple[str, ...]:
    """The categories that a phrase with "other than" names; none for other words."""
    if not (found := _OTHER_THAN.fullmatch(phrase)):
        return ()
    return tuple(dict.fromkeys(map(unmasked, [found[2]] if found[2] else listed(found[1]))))


@dataclass(frozen=True)
class Missing(Condition):
    """True where the column has a gap; with `negated`, where it has a value."""

    negated: bool = False

    example = "missing"
    categorical = None
    sees_gaps = clips = True

    def degree(self, x: np.ndarray, domain: Domain) -> np.ndarray:
        return (np.isnan(x) != self.negated).astype(float)

    def corners(self, domain: Domain) -> Corners:
        return EVERYWHERE

    def core(self, domain: Domain) -> float:
        return domain.column.fill if self.negated else nan

    def text(self, domain: Domain) -> str:
        is_taken = any(_MISSING.fullmatch(word) for word in domain.words)
        return "not " * self.negated + "missing" + " (a gap)" * is_taken

    @classmethod
    def parse(cls, phrase: str, domain: Domain) -> Self | None:
        found = _MISSING.fullmatch(phrase)
        # A label or a category may be called "missing", and then the bare word is its name.
        if not found or any(
            _is_name(words, domain) for words in (phrase, phrase.removeprefix(found[1] or ""))
        ):
            return None
        return cls(domain.column.name, bool(found[1]))

    def checked(self, domain: Domain) -> Self:
        if not isinstance(self.negated, bool | np.bool_):
            raise ModelError(f"negated must be true or false, not {self.negated!r:.40}.")
        return replace(self, negated=bool(self.negated))
