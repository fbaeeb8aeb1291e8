"""A sweep's cells: each learner on each corpus, at every combination of the varied values."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import groupby
from math import prod
from typing import Any

import pyarrow as pa

from childsim.engine.lineage import Lineage
from childsim.engine.plan import Plan
from childsim.errors import InputError
from childsim.experiments.cells.work import Simulate, simulate_at, summary_rows
from childsim.experiments.priors import with_settings
from childsim.experiments.sweeps.axes import COMPARED, read_axes
from childsim.learning.phenomenon import MAX_SETTABLE_TYPES
from childsim.learning.settings import VARIED, Drawn, Setting
from childsim.learning.theory import Theory
from childsim.results.infant_table import name_types
from childsim.results.notes import notes
from childsim.scenario.corpora import CountsRead
from childsim.scenario.planner import FROM_CORPUS, Planner
from childsim.scenario.scenario import Scenario, make_scenario
from childsim.tables import plain_name

OPTIONS = ("seed", "sampling")  # the scenario's keys that can be varied as settings are
COLUMNS = (
    dict.fromkeys(("learner", "corpus", "measure"), pa.string())
    | dict.fromkeys(("mean", "sd", "low", "high", "ci_low", "ci_high"), pa.float64())
    | {"infants": pa.int64(), "heard": pa.float64(), "taken_in": pa.float64()}
)

Point = dict[str, Any]  # one value of everything that is varied


class Grid:
    def __init__(self, scenario: Scenario, vary: Any, counts: CountsRead | None = None) -> None:
        """`vary` is laid over the scenario's own [vary] table."""
        own = scenario.vary
        axes = read_axes(own or {}) | read_axes(vary)
        compared = {key: axes.pop(name) for name, key in COMPARED.items() if name in axes}
        for key in compared:
            if getattr(scenario, key):
                raise InputError(f"vary: the scenario or the options already name the {key}")
        scenario = make_scenario(scenario.model_copy(update={"vary": None}), **compared)
        self.planner = Planner(scenario, counts)
        self.axes = {name: self._checked(name, values) for name, values in axes.items()}
        # Each reads the corpus in its own way, since some need its order.
        self._by_sampling = {
            each: Planner(make_scenario(scenario, sampling=each), self.planner.counts)
            for each in self.axes.get("sampling", ())
        }
        for name in axes:
            self._refuse_pinned(name)
        typed = {plain_name(str(key)): str(key) for key in (*(own or {}), *vary)}
        self.spelt = {name: self._spelling(name, typed.get(name, name)) for name in axes}
        # What changes the input changes slowest, so that neighbours share one dealing of events.
        inputs = [plain_name(setting.name) for setting in self.planner.inputs]
        self.order = sorted(axes, key=lambda name: (name not in OPTIONS, name not in inputs))
        plans = self.plans(self.point(0))
        self.populations, self._names = len(plans), name_types(plans)
        self.cells = self.populations * prod(map(len, axes.values()))

    def point(self, number: int) -> Point:
        found = {}
        for name in reversed(self.order):
            number, place = divmod(number, len(self.axes[name]))
            found[name] = self.axes[name][place]
        return found

    def plans(self, point: Point) -> list[Plan]:
        planner = self._by_sampling.get(point.get("sampling", ""), self.planner)
        if options := {name: point[name] for name in OPTIONS if name in point}:
            planner = copy(planner)  # a new one would look up its rules' kernels again
            planner.scenario = scenario = planner.scenario.model_copy(update=options)
            planner.lineage = Lineage(scenario.generations, scenario.population, scenario.seed)
        return planner.plans({k: v for k, v in point.items() if k not in OPTIONS})

    def planned(self, cells: range) -> Iterator[tuple[Point, Plan]]:
        for number, own in groupby(cells, lambda cell: cell // self.populations):
            plans = self.plans(point := self.point(number))
            yield from ((point, plans[cell % self.populations]) for cell in own)

    def compute(self, cells: range, simulate: Simulate) -> pa.Table:
        """A row for each cell and measure. The bits don't depend on which cells go together."""
        rows = []
        for _, group in groupby(self.planned(cells), lambda cell: cell[1].lineage.seed):
            points, plans = zip(*group, strict=True)
            for point, outcome in zip(points, simulate_at(points, plans, simulate), strict=True):
                labels = {column(self.spelt[name]): value for name, value in point.items()}
                rows += [labels | row for row in summary_rows(outcome)]
        return pa.Table.from_pylist(rows, self.schema)

    @property
    def schema(self) -> pa.Schema:
        varied = {
            column(self.spelt[name]): pa.scalar(values[0]).type
            for name, values in self.axes.items()
        }
        return pa.schema(varied | self._names | COLUMNS)

    def described(self) -> list[Plan]:
        """Plans for the record, with the word 'varied' in place of each varied value."""
        found = []
        for plan in self.plans(self.point(0)):
            recipients = self.planner.settings.recipients[plan.learner]
            varied = [(x.member, x.setting.name) for x in recipients if self.axes.keys() & x.names]
            found.append(with_settings(plan, dict.fromkeys(varied, VARIED)))
        return found

    def notes(self) -> list[str]:
        """Ways in which a varied value is not what it seems."""
        found, plans = [], self.described()
        counts = [name for name in self.planner.phenomenon.types if plain_name(name) in self.axes]
        amounts = counts + [name for name in ("events", "exposure", "talk") if name in self.axes]
        for plan in plans:
            for name in (name for name in self.axes if name not in OPTIONS):
                if plan.learner in self.planner.settings.unreached_by(name):
                    found.append(f"{name} has no effect on {plan.learner}.")
            following = [name for theory in plan.theories for name in following_intake(theory)]
            for name in following if amounts else []:
                found.append(
                    f"{name} follows the intake, so {amounts[0]} can also change the size of each "
                    f"update. Set {name} to hold it."
                )
            samples = [each.utterances for each in plan.environment.distributions]
            if "exposure" in self.axes and not any(samples):
                found.append(f"exposure has no effect on {plan.corpus}, which is a whole input.")
            settings, households = plan.environment.settings, plan.environment.households
            talk = {settings["talk"], *(each.talk for each in households)}
            if counts and (settings["events"] is not None or talk != {1}):
                found.append(f"{counts[0]} is the count before events and talk scale the input.")
        return list(dict.fromkeys([*self._other_samplings(), *found]))

    def _other_samplings(self) -> Iterator[str]:
        """The record describes the input under the first, and others may use it differently."""
        inputs = {}
        for name, planner in self._by_sampling.items():
            period = "Infants learn from {:g} to {:g} months.".format(*planner.period)
            inputs[name] = [*notes(self.plans(self.point(0) | {"sampling": name})), period]
        for name, own in list(inputs.items())[1:]:
            first, usual = next(iter(inputs.items()))
            if others := [each for each in own if each not in usual]:
                yield f"The notes above are for sampling {first}. Under {name}: {' '.join(others)}"

    def _spelling(self, name: str, typed: str) -> str:
        """As typed, if that is the setting's own spelling. So a rerun keeps what was stored."""
        own = {each.name for each in self.planner.settings.called(name)}
        return typed if own & {typed, typed.rpartition(".")[2]} else name

    def _checked(self, name: str, given: Sequence[Any]) -> list[Any]:
        """The values as the table will hold them, all of one type."""
        if name in OPTIONS:
            values = [getattr(make_scenario({name: each}), name) for each in given]
        elif name in Scenario.model_fields.keys() - self.planner.settings.known().keys():
            raise InputError(
                f"vary: {name} can't be varied; settings, learner, corpus, seed and sampling can"
            )
        else:
            if not (settings := self.planner.settings.called(name)):
                if name in map(plain_name, self.planner.phenomenon.types):
                    raise InputError(
                        "vary: a type's count can be varied only if the phenomenon lists that "
                        f"type, among at most {MAX_SETTABLE_TYPES:,}, in its types"
                    )
                self.planner.plans({name: given[0]})  # which refuses it, and says why
            values = [self._value(name, settings, each) for each in given]
        if len(set(map(type, values))) > 1:
            values = [each if isinstance(each, str) else str(each) for each in values]
        if len(set(values)) < len(values):
            raise InputError(f"vary {name}: a value is given twice (write decimals with a point)")
        return values

    def _value(self, name: str, settings: list[Setting], given: Any) -> Any:
        """Two rules may each have a setting of this name, and both must allow the value."""
        if isinstance(given, str) and given.strip().lower() == FROM_CORPUS:
            self.planner.plans({name: given})
            return FROM_CORPUS
        value, *_ = (setting.read(given) for setting in settings)
        return str(value) if isinstance(value, Drawn) else value

    def _refuse_pinned(self, name: str) -> None:
        """Its rows would be labelled with values that it never used."""
        given = {*self.planner.scenario.settings, *self.axes}
        for learner, own in self.planner.settings.recipients.items():
            for each in (each for each in own if name in each.names):
                nearer = each.names[: each.names.index(name)]
                if nearer and (each.own or given.intersection(nearer)):
                    raise InputError(f"vary {name}: learner '{learner}' sets it for itself")
                if each.setting.statistic and self.planner.scenario.coding_choices:
                    raise InputError(
                        f"vary {name}: coding_choices also runs the corpus's own {name}; "
                        "leave one out"
                    )


def following_intake(theory: Theory) -> list[str]:
    """The settings that are unset, and so stand for the number of events that pass the filter."""
    settings = theory.rule.settings
    return [x.name for x in settings if x.follows_intake and theory.settings[x.name] is None]


def column(name: str) -> str:
    """A user's setting may be called 'low' or 'mean', as one of our columns is."""
    return f"setting_{name}" if name in (*COLUMNS, "verdict") else name
