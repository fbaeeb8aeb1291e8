"""A tab's state as its address, so that a reload or a link brings it back."""

import zlib
from typing import Literal
from urllib.parse import parse_qs, urlencode

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from childsim.errors import InputError
from childsim.scenario.scenario import Scenario
from childsim.views.page.setups import SetupText


class Watched(BaseModel, frozen=True):
    """What a tab has chosen to look at. None of it changes the run."""

    infant: NonNegativeInt = 0
    plans: tuple[NonNegativeInt, ...] = (0, 1)  # the first is the one whose events are counted
    measure: str = ""
    view: Literal["both", "infant", "population"] = "both"
    stride: Literal["event", "day", "month"] = "event"


class PageLink(BaseModel):
    format: Literal[1] = 1
    scenario: int  # a checksum of what the form doesn't hold
    setup: SetupText
    generation: int = 1
    age: float = Field(allow_inf_nan=False)
    watched: Watched = Watched()

    @property
    def query(self) -> str:
        return "?" + urlencode({"run": self.model_dump_json()})


def read_link(query: str) -> PageLink | None:
    given = parse_qs(query).get("run")
    try:
        return PageLink.model_validate_json(given[0]) if given else None
    except ValidationError:
        raise InputError("it is cut short, or from another version of childsim") from None


def checksum(scenario: Scenario) -> int:
    left_out = {"infants", "seed", "sampling", "settings", "engine", "workers"}
    return zlib.crc32(scenario.model_dump_json(exclude=left_out, exclude_defaults=True).encode())
