import pytest

from childsim.learning.own_rule import OWN_RULES


@pytest.fixture(autouse=True)
def forget_own_rules():
    before = dict(OWN_RULES)
    yield
    OWN_RULES.clear()
    OWN_RULES.update(before)
