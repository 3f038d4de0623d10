"""The contracts of components that work on a finished model."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from fuzzylab.common.tasks import REGRESSION, TASKS
from fuzzylab.errors import ModelError
from fuzzylab.plugin.binding import bind_component, signature_of
from fuzzylab.posthoc.export import export
from fuzzylab.posthoc.selection import select_rules
from fuzzylab.posthoc.tuning import tune
from fuzzylab.testing.contract import PURE, Contract, snapshot
from fuzzylab.testing.fixtures import sample_data, sample_model


def check_relevance(measure: Any, **settings: Any) -> None:
    """A finite value a rule, even with twin rules, an idle rule, or more rules than rows."""
    contract = Contract("relevance", measure)
    with contract.watching():
        for task in TASKS:
            data = sample_data(task, categorical=False)
            model = sample_model(task).subset([*range(9), 0])
            bound = bind_component("relevance", measure, settings, data=data)
            if "model" in signature_of(bound).parameters:
                bound = partial(bound, model=model)
            P = model.firing(data)
            P[:, 4] = 0
            P /= P.sum(axis=1, keepdims=True).clip(1e-9)
            y = np.array(data.y if task == REGRESSION else data.targets.T)
            for arguments in ((P, y), (P[:5], y[:5])):
                before = snapshot(arguments)
                with np.errstate(all="ignore"):
                    values = np.asarray(contract.repeatable(partial(bound, *arguments), PURE))
                contract.require(snapshot(arguments) == before, "changed P or y; copy it first.")
                contract.require(
                    values.shape == (model.n_rules,),
                    f"returned the shape {values.shape}. Return one value for each column of P.",
                )
                contract.require(
                    np.isfinite(values).all(),
                    "returned a value that is not finite. Guard divisions: a rule may never fire, "
                    "have a twin, or be one of more rules than rows.",
                )


def check_rule_selector(selector: Any, **options: Any) -> None:
    """A front of subsets of the model's rules, the same for the same seed."""
    contract = Contract("rule_selector", selector)

    def select(task: str) -> list[Any]:
        data = sample_data(task, categorical=False)
        return list(select_rules(sample_model(task), data, method=selector, **options))

    with contract.watching():
        for task in TASKS:
            contract.repeatable(partial(select, task))


def check_tuner(tuner: Any, tasks: tuple[str, ...] = TASKS, **options: Any) -> None:
    """A model of the same columns, the same for the same seed."""
    contract = Contract("tuner", tuner)

    def tuned(task: str) -> list[Any]:
        data = sample_data(task, categorical=False)
        return [tune(sample_model(task), data, method=tuner, **options)]

    with contract.watching():
        for task in tasks:
            contract.repeatable(partial(tuned, task))


def check_exporter(exporter: Any, **settings: Any) -> None:
    """The same text or bytes for one model, and others for other rules. It may refuse classes."""
    contract = Contract("exporter", exporter)
    with contract.watching():
        for task in TASKS:
            model = sample_model(task)
            first, second, *others = model.rules
            changed = replace(
                model, rules=[first._replace(consequent=others[-1].consequent), second, *others]
            )
            with suppress(*[ModelError] * (task != REGRESSION)):
                text = contract.repeatable(partial(export, model, exporter, **settings), PURE)
                contract.require(
                    text != export(changed, exporter, **settings),
                    "wrote the same text for two different models. Write every rule.",
                )
