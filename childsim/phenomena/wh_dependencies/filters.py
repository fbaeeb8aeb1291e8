"""Intake filters. They are childsim's: Pearl & Sprouse's learner takes in every dependency."""

from collections.abc import Callable

from childsim.phenomena.wh_dependencies.paths import CPS, WhDependency


def main_clauses(event: WhDependency) -> bool:
    """paths that enter no embedded clause, finite or not"""
    return not any(phrase == "IP" or phrase in CPS for phrase in event.phrases[1:])


def up_to(length: int) -> Callable[[WhDependency], bool]:
    def short_enough(event: WhDependency) -> bool:
        return len(event.phrases) <= length

    short_enough.__name__ = f"up_to_{length}"
    short_enough.__doc__ = f"paths of at most {length} phrases"
    return short_enough


FILTERS = [main_clauses, *map(up_to, range(2, 8))]
