"""What a phenomenon may add to the live page, the report's replay and `--trace`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from childsim.learning.phenomenon import Phenomenon
    from childsim.model.agents import Infant


class Picture(NamedTuple):
    caption: str
    words: str  # for a terminal
    svg: str  # put in the page as it is, so escape any text in it
    data: Any = None  # for --json


class WeighedReading(NamedTuple):
    """One way to understand an event, and the learner's confidence in it."""

    words: str
    weight: float
    category: str = ""
    svg: str = ""


class Explainer:
    """A phenomenon's own words and drawings. Subclass it, and override only what you have."""

    # Shown if the user names none. Without any, those of `childsim run`.
    first_learners: Sequence[str] = ()
    glossary: Mapping[str, str] = {}
    headline = ""  # the measure that is plotted first
    # Two axes on which to plot each infant: a label, and each rule's name for that measure.
    plane: Mapping[str, Sequence[str]] = {}
    pictures_show_type = False  # and nothing invented, so that they suit a real utterance too
    example = ""  # a sentence for a student to start from
    scenes: Sequence[str] = ()  # to choose among for a typed sentence

    def words(self, event: Any, number: int) -> str:
        """What is said, for events with no `utterance`. Their `number` can vary the wording."""
        return ""

    def label(self, kind: str) -> str:
        """A type of event, in a few words."""
        return kind

    def reason(self, event: Any, kind: str) -> str:
        """Why the event is of this type."""
        return ""

    def pictures(self, event: Any) -> dict[str, Picture]:
        """Drawn beside the words. The one named "scene" is drawn again if the infant mistook it."""
        return {}

    def readings(self, infant: "Infant") -> Sequence[WeighedReading]:
        """What an infant weighed, who has just let an event in."""
        return ()

    def change(self, infant: "Infant") -> str:
        """One line on how that event changed its beliefs."""
        return ""

    def typed(self, sentence: str, scene: str) -> Any:
        """The event that a student typed. With None, it is sought among the types and examples."""
        return None


def explainer(phenomenon: "Phenomenon") -> Explainer:
    return phenomenon.page() if phenomenon.page else Explainer()
