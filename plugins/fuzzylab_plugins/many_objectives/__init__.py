"""Two searches that spread a population along fixed directions: MOEA/D and NSGA-III."""

import fuzzylab as fl


@fl.hookimpl
def fuzzylab_loops() -> dict[str, fl.Lazy]:
    return {"moead": fl.Lazy(".moead:moead")}


@fl.hookimpl
def fuzzylab_operators() -> dict[str, fl.Lazy]:
    return {"nsga3": fl.Lazy(".nsga3:nsga3")}
