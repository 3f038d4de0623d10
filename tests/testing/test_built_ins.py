import pytest

import fuzzylab as fl
from fuzzylab.testing import check_component

EVERY = [(kind, name) for kind in fl.registry.KINDS for name in fl.registry.names(kind)]


@pytest.mark.parametrize(("kind", "name"), EVERY)
def test_every_registered_component_keeps_its_contract(kind, name):
    check_component(kind, name)


def test_every_kind_has_a_built_in():
    assert {kind for kind, _ in EVERY} == set(fl.registry.KINDS)
