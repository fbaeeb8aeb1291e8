"""One browser tab: its run, what it has chosen to watch, and the snapshot that it shows."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from childsim.errors import InputError, unknown
from childsim.views.chain import Chain
from childsim.views.chain.html import chain_html
from childsim.views.page.link import PageLink, Watched, checksum, read_link
from childsim.views.page.live_run import LiveRun
from childsim.views.page.population import PopulationHalf, plan_labels
from childsim.views.page.setups import OTHER_CORPUS, Setup, SetupMenu
from childsim.views.style import colour

MOST_LETTERS = 300  # in a typed sentence


def cause_of(error: Exception) -> str:
    """Any error but ours or the system's is from a user's code, and needs its name."""
    return str(error) if isinstance(error, InputError | OSError) else repr(error)


class Snapshot(NamedTuple):
    """All taken at one moment, so that the page never reads a model that is being stepped."""

    setup: Setup
    link: PageLink
    stops: int
    progress: float  # from 0 to 1, through this generation
    measures: dict[str, str]
    kinds: dict[str, str]
    chain: str
    population: str
    message: str
    failed: bool = False


class Tab:
    run: LiveRun

    def __init__(self, menu: SetupMenu, query: str = "") -> None:
        self.menu, self.watched, self._checksum = menu, Watched(), checksum(menu.scenario)
        self.stops = 0  # how often playing has been stopped from outside the controller
        self.show: Callable[[Snapshot], None] = lambda snapshot: None
        self.pending_link: PageLink | None = None  # one that waits for the form's Start
        self._lock = threading.RLock()  # playing has a thread of its own
        try:
            self._open(read_link(query))
        except (InputError, OSError) as error:
            self.start(menu.first, message=f"This link can't be opened: {error}.")

    @property
    def running(self) -> bool:
        return self.run.model.running and not self.snapshot.failed

    def start(self, setup: Setup, link: PageLink | None = None, message: str = "") -> None:
        with self._lock:
            if self.pending_link and self.pending_link.setup == setup.text:
                link = self.pending_link
            self.run, self.pending_link = LiveRun(setup), None
            kept = self.watched.model_dump(include={"measure", "view", "stride"})
            self._watch(link.watched if link else Watched(**kept))
            if link:
                for _ in range(1, min(link.generation, setup.plans[0].lineage.count)):
                    self.run.next_generation()
                self.run.go_to(link.age)
                if link.scenario != self._checksum:
                    message = (
                        "This link is from a page started with other options, so it may differ."
                    )
            self.stop_playing()
            self._publish(self._snapshot(message))

    def reset(self) -> None:
        with self._lock:
            self.run = LiveRun(self.run.setup, self.run.number, self.run.lead)
            self._publish(self._snapshot())

    def stop_playing(self) -> None:
        self.stops += 1

    def step(self) -> None:
        self._change(lambda: self.run.step(self.watched.stride))

    def skip_to(self, kind: str) -> None:
        no_more = f"This infant hears no more events of this type: {self.snapshot.kinds[kind]}."
        self.stop_playing()
        self._change(lambda: None if self.run.skip_to(kind) else no_more)

    def next_generation(self) -> None:
        self.stop_playing()
        self._change(lambda: self.run.next_generation())

    def watch(self, **changes: Any) -> None:
        self._change(lambda: self._watch(self.watched.model_copy(update=changes)))

    def imagine(self, sentence: str, scene: str) -> str:
        """What each learner would make of a typed sentence, with the beliefs that it has now."""
        if len(sentence) > MOST_LETTERS:
            raise InputError(f"type at most {MOST_LETTERS} letters")
        event = self.menu.explainer.typed(sentence, scene) or self._example(sentence)
        with self._lock:
            plans = range(len(self.run.plans))
            return self._html({plan: self.run.follower(plan).imagine(event) for plan in plans})

    def _example(self, sentence: str) -> Any:
        examples = self.run.plans[0].environment.phenomenon.examples
        known = {kind: events[0] for kind, events in examples.items()}
        known |= {getattr(e, "utterance", k): e for k, each in examples.items() for e in each}
        for words, event in known.items():
            if words.casefold().strip(" .?!") == sentence.casefold().strip(" .?!"):
                return event
        raise unknown("event", sentence, known)

    def _open(self, link: PageLink | None) -> None:
        menu = self.menu
        if not link or link.setup == menu.first.text:
            self.start(menu.first, link)
        elif link.setup.corpus != OTHER_CORPUS:
            self.start(menu.check(link.setup), link)
        elif setup := menu.from_files.get(repr(link.setup)):
            self.start(setup, link)
        else:  # any site can send a browser here, so a link alone never reads a file
            self.start(menu.first)
            self.pending_link = link

    def _watch(self, watched: Watched) -> None:
        run = self.run
        plans = [plan for plan in dict.fromkeys(watched.plans) if plan < len(run.plans)][:2] or [0]
        if watched.infant != run.number and watched.infant < run.plans[0].infants:
            run.follow(watched.infant)
        measures = PopulationHalf(run).measures
        measure = watched.measure if watched.measure in measures else next(iter(measures))
        run.lead = plans[0]
        valid = {"infant": run.number, "plans": tuple(plans), "measure": measure}
        self.watched = watched.model_copy(update=valid)

    def _change(self, action: Callable[[], str | None]) -> None:
        """A step that fails may leave some infants updated and others not, so it is never shown."""
        with self._lock:
            if self.snapshot.failed:
                return
            try:
                snapshot = self._snapshot(action())
            except Exception as error:  # users' own measures can raise anything
                message = f"{cause_of(error)}. Reset to go on."
                snapshot = self.snapshot._replace(message=message, failed=True)
            self._publish(snapshot)

    def _publish(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.show(snapshot)

    def _snapshot(self, message: str | None = None) -> Snapshot:
        run, model, watched = self.run, self.run.model, self.watched
        population, (first, last) = PopulationHalf(run), run.ages
        place = {"generation": model.generation, "age": model.age, "watched": watched}
        return Snapshot(
            run.setup,
            PageLink(scenario=self._checksum, setup=run.setup.text, **place),
            self.stops,
            (model.age - first) / (last - first),
            population.measures,
            {kind: self.menu.explainer.label(kind) for kind in run.kinds},
            self._html({plan: run.follower(plan).chain for plan in watched.plans}),
            population.html(watched.measure),
            message or ("" if model.running else self._ending()),
        )

    def _ending(self) -> str:
        if self.run.model.generation < self.run.plans[0].lineage.count:
            return "These infants have heard all their input. Choose Next generation to go on."
        return "The run is over. Reset repeats it, Save keeps it, and Set up can add generations."

    def _html(self, chains: dict[int, Chain]) -> str:
        plans, labels = self.run.plans, plan_labels(self.run.plans)
        named = (
            replace(chain, learner=chain.learner.replace(plans[plan].learner, labels[plan], 1))
            for plan, chain in chains.items()
        )
        return chain_html(*named, colours=[colour(plan) for plan in chains])
