"""How often each type of event occurs in some caregivers' speech."""

from dataclasses import dataclass, field

from childsim.errors import InputError
from childsim.tables import MAX_NUMBER


@dataclass(frozen=True)
class Distribution:
    """Plain data, stored whole in a results folder, so that a rerun needs no corpus."""

    name: str
    counts: dict[str, float]  # by event type; uninformative speech is left out
    utterances: float | None = None  # the size of a sample; None for an infant's whole input
    source: str = ""
    # How uncertain each count is, where that isn't its square root (shared-out or audited counts).
    standard_errors: dict[str, float] = field(default_factory=dict)
    bare_per_modified: float | None = None  # the corpus's own n, for m = 1
    notes: tuple[str, ...] = ()  # what a reader of the results must know about these counts

    def __post_init__(self) -> None:
        """A manifest or a scenario can give any numbers here, and NaN would be simulated."""
        numbers = [*self.counts.values(), *self.standard_errors.values()]
        numbers += [self.utterances or 0, self.bare_per_modified or 0]
        if not all(0 <= each <= MAX_NUMBER for each in numbers) or self.utterances == 0:
            raise InputError(
                f"{self.name}: its numbers must be from 0 to {MAX_NUMBER:g}, and utterances above 0"
            )
