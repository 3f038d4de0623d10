"""Run a fuzzylab toolbox in DEAP's own loop, with DEAP's selection and statistics."""

import random

import numpy as np
from deap import algorithms, tools
from sklearn.datasets import make_friedman1

import fuzzylab as fl

X, y = make_friedman1(600, n_features=6, noise=0.5, random_state=0)

toolbox = fl.build_toolbox("eglfp", X, y, max_rules=20)
toolbox.register("select", tools.selNSGA2)

statistics = tools.Statistics(lambda individual: individual.fitness.values[0])
statistics.register("least_mse", np.min)
hall_of_fame = tools.ParetoFront()

random.seed(0)  # DEAP's loop draws from `random`; the operators have their own generator
algorithms.eaMuPlusLambda(
    toolbox.population(40),
    toolbox,
    mu=40,
    lambda_=40,
    cxpb=0.4,
    mutpb=0.6,
    ngen=20,
    stats=statistics,
    halloffame=hall_of_fame,
)

print(toolbox.decode(hall_of_fame[0]))
