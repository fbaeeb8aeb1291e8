"""A setting, the values that it allows, and the distributions that it can be drawn from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from childsim.errors import InputError, unknown

# The bounds of open-ended settings. Within them no rule overflows or divides by zero.
TINY, HUGE = 1e-9, 1e9

VARIED = "varied"  # in the record of an experiment, in place of a setting's value
TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True)
TRUTH |= dict.fromkeys(("false", "no", "off", "0"), False)
DISTRIBUTIONS = {
    "uniform": "low, high",
    "normal": "mean, sd",
    "lognormal": "median, sd of the log",
    "beta": "a, b",
    "choice": "value, value, ...",
}


class Drawn(NamedTuple):
    """A value that differs between infants, kept within low and high."""

    distribution: str
    parameters: tuple[Any, ...]
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.distribution}({', '.join(map(shown, self.parameters))})"


Value = float | bool | str | Drawn | None


@dataclass(frozen=True)
class Setting:
    name: str
    default: Value
    meaning: str
    low: float = 0
    high: float = 1
    choices: tuple[str, ...] = ()
    follows_intake: bool = False  # left unset, it is the number of events that pass the filter
    statistic: str = ""  # the corpus's statistic that the value 'corpus' stands for
    ratio_to: str = ""  # the setting that is 1 in that statistic
    only_if_given: bool = False  # one of very many, which is not listed or recorded unless set

    @property
    def label(self) -> str:
        return f"{self.ratio_to} : {self.name}" if self.ratio_to else self.name

    def read(self, given: Any) -> Value:
        """A checked value, from Python, TOML or typed text such as 'uniform(2, 20)'."""
        call = re.fullmatch(r"\s*(\w+)\s*\((.*)\)\s*", given) if isinstance(given, str) else None
        return self._drawn(call[1].lower(), call[2].split(",")) if call else self._single(given)

    def _single(self, given: Any) -> Value:
        text = str(given).strip().lower()
        if self.choices:
            if (choice := text.replace("_", "-")) not in self.choices:
                raise unknown(f"value of {self.name}", given, self.choices)
            return choice
        if isinstance(self.default, bool):
            if text not in TRUTH:
                raise InputError(f"setting {self.name} must be true or false, not {given!r}")
            return TRUTH[text]
        number = self._number(text)
        if not self.low <= number <= self.high:
            raise InputError(
                f"setting {self.name} must be from {self.low:g} to {self.high:g}, not {text}"
            )
        return number

    def _number(self, text: str) -> float:
        try:
            return float(text)
        except ValueError:
            hint = " (write a decimal point, and no commas)" if "," in text else ""
            raise InputError(f"setting {self.name} must be a number, not {text!r}{hint}") from None

    def _drawn(self, name: str, words: list[str]) -> Drawn:
        if name not in DISTRIBUTIONS:
            raise unknown(f"distribution for {self.name}", name, DISTRIBUTIONS)
        if name == "choice":
            return Drawn(name, tuple(map(self._single, words)), self.low, self.high)
        if self.choices or isinstance(self.default, bool):
            raise InputError(f"setting {self.name} is not a number; draw it with choice(...)")
        usage = InputError(f"setting {self.name}: write {name}({DISTRIBUTIONS[name]})")
        if len(words) != 2:
            raise usage
        first, second = map(self._number, words)
        if name == "uniform":
            valid = self.low <= first <= second <= self.high
        elif name == "beta":
            valid = 0 < first < HUGE and 0 < second < HUGE and self.low < 1
        else:
            valid = self.low <= first <= self.high and 0 < second < HUGE
            valid = valid and (name == "normal" or first > 0)
        if not valid:
            raise InputError(f"{usage}, with values that fit {self.low:g} to {self.high:g}")
        return Drawn(name, (first, second), self.low, self.high)


def shown(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, int | float) else str(value)


def as_probabilities(shares: Mapping[str, float], what: str) -> dict[str, float]:
    """Shares that add up to 1, allowing for thirds typed as 0.333."""
    for name, share in shares.items():
        if not 0 <= share <= 1:
            raise InputError(f"{what}: '{name}' has {share:g}, which is not between 0 and 1")
    total = sum(shares.values())
    if abs(total - 1) > 0.0025:
        raise InputError(f"{what} add up to {total:g}, not 1")
    return {name: share / total for name, share in shares.items()}


# For any rule that takes steps of 1 / (t + 1).
T = Setting(
    "t",
    None,
    "events in the learning period; unset, as many as pass the filter",
    high=HUGE,
    follows_intake=True,
)


def period(settings: Any) -> Any:
    return settings.intake if settings.t is None else settings.t
