import pytest

from explicans.logic.theory import Theory
from explicans.models.logic_tools import logic_tools


@pytest.fixture(scope="session")
def tools():
    return logic_tools("cpu")


@pytest.fixture(scope="session")
def verdict(tools):
    """`verdict("A. | B.", "C.")` is True if proved, False if disproved, and else None."""

    def run(facts, claim):
        settled = Theory.of(facts.split(" | "), claim, tools).settle()
        return settled and settled.holds

    return run
