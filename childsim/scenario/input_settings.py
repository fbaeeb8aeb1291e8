"""The settings that shape what infants hear, whatever their rule."""

from childsim.learning.phenomenon import Phenomenon
from childsim.learning.settings import Setting

MAX_EVENTS = 10_000_000  # for one infant

INPUT_SETTINGS = (
    Setting("exposure", 278_000.0, "utterances heard, to which a sample is scaled", 1, 1e9),
    Setting("events", None, "scales the input to this many informative events", 0, MAX_EVENTS),
    Setting("talk", 1.0, "multiplies how much the family says", 0, 1000),
    Setting("miss_rate", 0.0, "the chance that the infant misses an event"),
    Setting("mistake_rate", 0.0, "the chance that the infant mistakes the scene"),
    Setting("slip_rate", 0.0, "the chance that 'one' means a thing without the property"),
)


def input_settings(phenomenon: Phenomenon) -> list[Setting]:
    """A declared phenomenon has no scenes. Each type's count is a setting too."""
    scenic = ("mistake_rate", "slip_rate") if phenomenon.declared else ()
    counts = [
        Setting(kind, None, "events of this type, in place of the corpus's count", 0, MAX_EVENTS)
        for kind in phenomenon.types
    ]
    return [setting for setting in INPUT_SETTINGS if setting.name not in scenic] + counts
