"""Compose a toolbox from registered parts and two of your own, and run it."""

import numpy as np
from sklearn.datasets import make_friedman1

import fuzzylab as fl

X, y = make_friedman1(600, n_features=6, noise=0.5, random_state=0)


def max_error(candidate):
    return np.abs(candidate.y - candidate.predictions).max()


def sharpen(individual, rng):
    """Shrink one label's core to its middle, which leaves a triangle."""
    genome = individual.genome.copy()  # variables x labels x (left, right), padded with NaN
    cores = genome[rng.integers(len(genome))]
    n_labels = np.count_nonzero(~np.isnan(cores[:, 0]))
    if n_labels > 1:
        label = rng.integers(n_labels)
        cores[label] = cores[label].mean()
    return (individual.with_genome(genome),)


algorithm = fl.Algorithm(
    encoding="strong_partitions",
    rule_learner="wang_mendel",
    mate="cpcx",
    mutate={"cam": 0.4, "granularity": 0.4, sharpen: 0.1},
    select="nsga2",
    parents="tournament",
    objectives=("mse", "rules", max_error),
    estimate="relearnt_error",
)
toolbox = fl.build_toolbox(algorithm, X, y, max_rules=20, max_labels=5)
front = fl.evolve(toolbox, evaluations=4_000, progress=True)

print(front.to_frame())
print(front.best())
