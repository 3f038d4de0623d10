"""What the user told the learner, in words, without any value of a column that goes unused."""

from collections.abc import Mapping
from typing import Any

from fuzzylab.language.text import partition_text
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.words import counted, name_text, word_text
from fuzzylab.posthoc.stability import RECORD

_GIVEN = ("monotone", "partitions", "keep")
_CHANGES = {"edited": "edited", "selector": "pruned", "tuned": "tuned"}


def knowledge_texts(model: FuzzyModel) -> list[str]:
    settings = model.provenance.get("learnt_with", model.provenance.get("settings"))
    if not isinstance(settings, Mapping):
        return []
    monotone, partitions, keep = (settings.get(name) for name in _GIVEN)
    texts = []
    if isinstance(monotone, Mapping):
        texts += [_monotone_text(model, name, sign) for name, sign in monotone.items() if sign]
    if isinstance(partitions, Mapping):
        texts += [_labels_text(model, name, given) for name, given in partitions.items()]
    if keep:
        texts += _keep_texts(model, keep)
    if texts and (changes := [how for key, how in _CHANGES.items() if model.provenance.get(key)]):
        texts.append(f"The model was {' and '.join(changes)} since, so this may no longer hold.")
    return texts


def other_provenance(model: FuzzyModel) -> dict[str, Any]:
    """The rest of the record: what the page does not put in words."""
    record = {k: v for k, v in model.provenance.items() if k not in (RECORD, "learnt_with")}
    if isinstance(settings := record.get("settings"), Mapping):
        record["settings"] = {k: v for k, v in settings.items() if k.split(".")[-1] not in _GIVEN}
    return record


def _monotone_text(model: FuzzyModel, name: str, sign: Any) -> str:
    subject = " and ".join(name_text(output.name) for output in model.schema.outputs)
    subject = f"the prediction of {subject}"
    if model.schema.classes:
        subject = f"the chance of {word_text(model.schema.classes[-1])}"
    never = "rises" if sign == -1 else "falls"
    unused = "" if name in model.variables else " No rule uses it."
    return f"As {name_text(name)} rises and all else stays, {subject} never {never}.{unused}"


def _labels_text(model: FuzzyModel, name: str, given: Any) -> str:
    if name not in model.partitions:
        return f"Labels were given for {name_text(name)}, but no rule uses them."
    what = "The number of labels of {} was" if isinstance(given, int) else "The labels of {} were"
    is_changed = model.provenance.get("tuned") or model.provenance.get("edited")
    how = (
        "given, and may have been moved since. They now are" if is_changed else "given, not learnt"
    )
    return f"{what.format(name_text(name))} {how}: {partition_text(model, name)}."


def _keep_texts(model: FuzzyModel, keep: Any) -> list[str]:
    whole = "\n".join(map(str, keep)) if isinstance(keep, list | tuple) else str(keep)
    lines = [line.strip() for line in whole.splitlines() if line.strip()]
    unused = [f" {name_text(n)} is " for n in model.schema.names if n not in model.variables]
    shown = [line for line in lines if not any(words in f" {line}" for words in unused)]
    texts = [f"These conditions were given, and only their effect learnt: {line}" for line in shown]
    if n_hidden := len(lines) - len(shown):
        texts.append(f"Also given: {counted(n_hidden, 'rule')} on inputs that are no longer used.")
    return texts
