"""One browser tab: its lesson, what it has chosen to watch, and the frame that it shows."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from childsim.errors import InputError
from childsim.learning.measures import describe
from childsim.views.chain.html import chain_html
from childsim.views.page import population
from childsim.views.page.choices import Course
from childsim.views.page.lesson import Lesson


class Frame(NamedTuple):
    """All taken at one moment, so that the page never reads a model that is being stepped."""

    course: Course
    take: int
    age: float
    generation: int
    infant: int
    shown: tuple[int, ...]
    measure: str
    measures: dict[str, str]
    kinds: dict[str, str]
    chain: str
    population: str
    message: str = ""
    failed: bool = False


class Tab:
    lesson: Lesson

    def __init__(self, course: Course) -> None:
        self.stride, self.measure = "event", ""
        self.take = 0  # changes whenever the controller must start afresh, paused
        self.show: Callable[[Frame], None] = lambda frame: None
        self._lock = threading.RLock()  # playing has a thread of its own
        self._start(course)
        self.frame = self._frame()

    @property
    def running(self) -> bool:
        return self.lesson.model.running and not self.frame.failed

    def start(self, course: Course) -> None:
        with self._lock:
            self._start(course)
            self._publish(self._frame())

    def reset(self) -> None:
        with self._lock:
            self.lesson = Lesson(self.lesson.course, self.lesson.number, self.lesson.lead)
            self._publish(self._frame())

    def stop_playing(self) -> None:
        self.take += 1

    def step(self) -> None:
        self._change(lambda: self.lesson.step(self.stride))

    def skip_to(self, kind: str) -> None:
        def skip() -> str:
            self.stop_playing()
            label = population.kind_label(self.lesson, kind)
            return (
                ""
                if self.lesson.skip_to(kind)
                else f"This infant hears no more events of this type: {label}."
            )

        self._change(skip)

    def next_generation(self) -> None:
        self.stop_playing()
        self._change(lambda: self.lesson.next_generation())

    def follow(self, typed: str) -> None:
        def follow() -> str:
            last = self.lesson.plans[0].infants - 1
            if not typed.strip().isdecimal() or float(typed) > last:
                return f"Infants are numbered from 0 to {last:,}; this is {self.lesson.number}."
            self.lesson.follow(int(float(typed)))
            return ""

        self._change(follow)

    def compare(self, *plans: int) -> None:
        def compare() -> None:
            self.shown, self.lesson.lead = tuple(dict.fromkeys(plans)), plans[0]

        self._change(compare)

    def plot(self, measure: str) -> None:
        self._change(lambda: setattr(self, "measure", measure))

    def _start(self, course: Course) -> None:
        self.lesson = Lesson(course)
        self.shown = tuple(range(len(course.plans)))[:2]
        self.stop_playing()

    def _change(self, action: Callable[[], str | None]) -> None:
        """A step that fails may leave some infants updated and others not, so it is never shown."""
        with self._lock:
            if self.frame.failed:
                return
            try:
                message = action()
                frame = self._frame()._replace(message=message or "")
            except Exception as error:  # users' own measures can raise anything
                cause = error if isinstance(error, InputError) else repr(error)
                frame = self.frame._replace(message=f"{cause}. Reset to go on.", failed=True)
            self._publish(frame)

    def _publish(self, frame: Frame) -> None:
        self.frame = frame
        self.show(frame)

    def _frame(self) -> Frame:
        lesson = self.lesson
        measures, labels = population.measures(lesson), population.plan_labels(lesson.plans)
        self.measure = self.measure if self.measure in measures else measures[0]
        chains = [lesson.chains[plan] for plan in self.shown]
        chains = [
            replace(each, learner=each.learner.replace(lesson.plans[plan].learner, labels[plan], 1))
            for each, plan in zip(chains, self.shown, strict=True)
        ]
        kinds = lesson.infant(lesson.lead).learning.minds.talk.labels
        return Frame(
            lesson.course,
            self.take,
            lesson.model.age,
            lesson.model.generation,
            lesson.number,
            self.shown,
            self.measure,
            {name: describe(name).label for name in measures},
            {kind: population.kind_label(lesson, kind) for kind in kinds},
            chain_html(*chains, colours=tuple(map(population.colour, self.shown))),
            population.population_html(lesson, self.measure),
        )
