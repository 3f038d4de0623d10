import moocore
import numpy as np
import pytest

import fuzzylab as fl
from fuzzylab.errors import SettingError
from fuzzylab_plugins.loops.hamming import DeclaredBits, InferredBits
from tests.tables import numeric_table

X, y = numeric_table(60)


def individuals(*genomes):
    (one,) = fl.build_toolbox("wang_mendel", X, y).population(1)
    return [one.with_genome(np.array(genome)) for genome in genomes]


def test_distances_are_those_of_gray_codes_written_out():
    bits = [1, 1, 5, 30]
    genomes = np.random.default_rng(0).random((20, 4))

    def written(genome):
        codes = [round(gene * (2**n - 1)) for gene, n in zip(genome, bits, strict=True)]
        return "".join(f"{code ^ code >> 1:030b}" for code in codes)

    texts = list(map(written, genomes))
    expected = [sum(map(str.__ne__, *texts[at : at + 2], strict=True)) for at in range(0, 20, 2)]
    assert DeclaredBits(bits)(individuals(*genomes)).tolist() == expected


def test_bits_padding_and_unlike_lengths_have_a_distance():
    flags = individuals([True, False, True], [False, False, False])
    assert InferredBits(flags)(flags).tolist() == [2]
    padded = individuals([0, np.nan, np.nan], [0, 1, np.nan], [0.5], [0.5, 0, 1])
    assert InferredBits(padded)(padded).tolist() == [15, 30]


def test_relatives_are_not_crossed_and_a_restart_keeps_the_best():
    model = fl.FuzzyRegressor("wang_mendel", options={"labels": 2}).fit(X, y).model_
    toolbox = fl.build_toolbox("lateral_tuning", X, y, model=model, threshold_steps=3)
    crossed, sizes, populate = [], [], toolbox.population

    def no_progress(first, second):
        crossed.append(first == second)
        return first, second

    toolbox.register("mate", no_progress)
    toolbox.register("population", lambda n: sizes.append(n) or populate(n))
    errors = fl.evolve(toolbox, 400, population_size=8).logbook.select("tuning_error")
    assert len(crossed) > 50 and not any(crossed)
    assert len(sizes) > 3 and set(sizes[:-1]) == {8}
    assert errors == sorted(errors, reverse=True)


def test_the_front_in_eglfp_is_near_that_of_nsga2():
    def volume(**options):
        front = fl.evolve(fl.build_toolbox("eglfp", X, y, population_size=20, **options), 1_000)
        points = [(model.scores["mse"] / y.var(), model.n_rules / 51) for model in front]
        assert len(points) > 3
        return moocore.hypervolume(points, ref=[1, 1])

    assert volume(loop="chc") > 0.97 * volume()


def test_it_takes_genomes_that_are_no_arrays():
    assert fl.FuzzyRegressor(options={"loop": "chc"}).fit(X, y).score(X, y) > 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mate": None}, "needs mate"),
        ({"population_size": 1}, "at least 2"),
        ({"threshold_steps": 0}, "threshold_steps"),
    ],
)
def test_what_cannot_search_is_refused(options, message):
    with pytest.raises(SettingError, match=message):
        fl.evolve(fl.build_toolbox("eglfp", X, y, loop="chc", **options), 70)
