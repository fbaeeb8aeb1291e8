"""What the engine runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from childsim.engine.environment import Environment
from childsim.engine.lineage import Lineage
from childsim.learning.theory import Theory


@dataclass(frozen=True)
class Plan:
    """One population, and one row of the results."""

    learner: str
    corpus: str
    theories: tuple[Theory, ...]  # several where the learner is a mix
    shares: tuple[float, ...]
    environment: Environment
    infants: int
    lineage: Lineage
    # Under coding_choices: the corpus that this is another coding of, and what was changed.
    variant_of: str = ""
    variant: Mapping[str, Any] = field(default_factory=dict)
    labels: Mapping[str, Any] = field(default_factory=dict)  # the group of its corpus, if any

    @property
    def columns(self) -> dict[str, Any]:
        """What names its rows in a table."""
        return {"learner": self.learner, "corpus": self.corpus} | label_columns(self.labels)

    def adult(self, measure: str) -> float | None:
        """An adult's value. None if it is unknown, or the learners in a mix differ in it."""
        targets, usual = set(), self.environment.phenomenon.describe(measure).adult
        for theory in self.theories:
            target = theory.rule.adult.get(measure, usual)
            targets.add(theory.settings[target] if isinstance(target, str) else target)
        (target, *others) = targets
        return target if not others and isinstance(target, int | float) else None


def label_columns(labels: Mapping[str, Any]) -> dict[str, Any]:
    """`corpus` and `age` already mean what a population hears, and a simulated infant's age."""
    renamed = {"corpus": "corpus_name", "age": "recorded_age", "speaker": "speaker_role"}
    return {renamed.get(name, name): value for name, value in labels.items()}
