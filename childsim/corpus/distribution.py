"""How often each type of event occurs in some caregivers' speech."""

from dataclasses import dataclass, field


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
