"""The methods, written from what the results record of their own making."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from childsim.corpus.built_in import BUILT_IN
from childsim.learning.measures import BASELINE_LOOK, TODDLERS_LOOK
from childsim.learning.settings import shown
from childsim.scenario.input_settings import INPUT_SETTINGS
from childsim.views.figures.study import Study
from childsim.views.report.findings import CHANCE, FAVOURED, NEARLY_ALL
from childsim.views.report.words import listed, settings

RULES = {
    "conservative": "small steps towards the posterior (Pearl & Lidz 2009)",
    "counting": "adding each event's posterior to the counts (Pearl & Mis 2016)",
    "bayes": "exact Bayes",
    "variational": "sampling a grammar, then rewarding or punishing it (Yang 2002)",
    "pearl-lidz": "small steps in two linked hypothesis spaces (Pearl & Lidz 2009)",
    "syntactocentric": "small steps, with N′ known from the start (Pearl & Lidz 2009, section 8)",
    "regier-gahl": "exact Bayes on the referent alone (Regier & Gahl 2004, as Pearl & Lidz 2009 "
    "describe it)",
    "pearl-mis": "joint inference about category and property (Pearl & Mis 2016)",
    "pearl-mis-dp": "joint inference over NP, N′ and N⁰ in a DP (after Pearl & Mis 2016, "
    "appendix G)",
}
SAMPLINGS = {
    "shuffle": "Each infant was dealt its input's counts, rounded, in its own random order.",
    "draw": "Each event was drawn independently, at the input's frequencies.",
}
CHOICES = {
    "pearl-lidz": "Under the pearl-lidz rule, both probabilities are kept within 0 and 1.",
    "syntactocentric": "The syntactocentric learner's belief in N′ is held at 1, and both of its "
    "analyses read and move only its belief about the property.",
    "pearl-mis": "The pearl-mis update was recalled from the main paper, and checked against table "
    "2 of its supplement. Its “Adult reading” is childsim's measure: the product of its two "
    "beliefs.",
    "pearl-mis-dp": "The equations for the DP grammar are childsim's: Pearl & Mis (2016) predict "
    "its outcome without running it, and give no value for k. Its “Adult reading” is the product "
    "of the beliefs in NP and in including the property.",
}


def paragraphs(study: Study) -> list[str]:
    parts = (_design(study), _input(study), _generations(study), _reading(study))
    return [text for part in parts if (text := " ".join(part))]


def choices(study: Study) -> list[str]:
    """Those of childsim's own choices, where the papers give none, that bear on these results."""
    rules, intake = _rules(study), study.results.intake
    found = [text for rule, text in CHOICES.items() if rule in rules]
    if study.results.manifest["own_rules"] and not study.declared and "p_adult" in study.measures:
        found.append(
            "Where a user's rule defines no “Adult reading”, it is the product of its beliefs."
        )
    rare = {"different_property", "unknown_property"} & {*intake.type[intake.taken_in > 0]}
    if rare and not study.declared:
        found.append(
            "Filters that ask for a mentioned property also pass events whose referent lacks it."
        )
        if {"pearl-mis", "pearl-mis-dp"} & {*rules}:
            found.append(
                "Under joint inference, a different-property event counts against including the "
                "property and as type II for the category; an unknown-property one changes nothing."
            )
    if "p_beh" in study.measures and not study.declared:
        found.append(
            "Looking measures are means over infants. The values of Pearl & Mis (2016) match those "
            "computed from the mean beliefs, which can differ."
        )
    if _differences(study):
        found.append("Households, noise and differences between infants are childsim's additions.")
    return found


def learners(study: Study) -> dict[tuple[str, str, str], list[str]]:
    """The learners' names, by what their filter passes, their rule and their settings."""
    usual = {each.name: each.default for each in INPUT_SETTINGS}
    rows: dict[tuple[str, str, str], list[str]] = {}
    for each in study.populations:
        changed = {name: x for name, x in each.input.items() if x != usual.get(name)}
        for theory in each.theories:
            values = theory["settings"] | changed
            if values.get("t", 0) is None:
                values["t"] = "the events expected to pass the filter"
            role = f", as {theory['name']}" * (len(each.theories) > 1)
            row = rows.setdefault((theory["filter"], theory["rule"], settings(values)), [])
            row.append(each.label + role)
    return rows


def _rules(study: Study) -> dict[str, list[str]]:
    """Each rule, with the learners that use it."""
    users: dict[str, dict[str, None]] = {}
    for theory in (theory for each in study.populations for theory in each.theories):
        users.setdefault(theory["rule"], {})[theory["name"]] = None
    return {rule: list(names) for rule, names in users.items()}


def _design(study: Study) -> Iterator[str]:
    manifest, declared = study.results.manifest, study.declared
    topic = f"“{declared.name}”" if declared else "English anaphoric ‘one’"
    yield (
        f"We simulated the learning of {topic} from 14 to 18 months with childsim "
        f"{manifest['versions'].get('childsim', '')}, using {study.who(study.size)} for each "
        f"learner and corpus (seed {study.scenario.seed})."
    )
    if declared:
        yield f"The hypotheses were {listed(declared.likelihoods)}, with the likelihoods below."
    yield "A learner is a filter, which chooses the events to learn from, and an update rule."
    for rule, names in _rules(study).items():
        own = rule in manifest["own_rules"]
        meaning = f"our own rule, {rule}" if own else RULES.get(rule, rule)
        yield f"For {listed(names)}, the update was by {meaning}."


def _input(study: Study) -> Iterator[str]:
    scenario = study.scenario
    corpora = {each.name: each for found in study.results.shelf.values() for each in found}
    described = []
    for name, each in corpora.items():  # any other source is a path, and stays private
        described.append(f"{name}, {each.source}" if each.source in BUILT_IN.values() else name)
    yield f"The input came from {'; '.join(described)}."
    yield SAMPLINGS[scenario.sampling]
    if scenario.resample:
        yield (
            "The sample's counts were resampled for each infant, so ranges include the sample's "
            "own uncertainty."
        )
    if scenario.coding_choices:
        yield "The transcripts were coded by default, and then with one choice changed at a time."
    yield from _differences(study)


def _differences(study: Study) -> list[str]:
    said = list(_families(study))
    for each in study.populations:
        if len(each.theories) > 1:
            parts = (f"{x['name']} ({shown(100 * round(x['share'], 3))}%)" for x in each.theories)
            said.append(f"Each infant of {each.learner} drew its learner from {listed(parts)}.")
    for setting in (each for each in INPUT_SETTINGS if each.name.endswith("_rate")):
        rates = {each.learner: each.input.get(setting.name, 0) for each in study.populations}
        if any(rates.values()):
            alike = set(map(shown, rates.values()))
            apart = (f"{shown(rate)} for {learner}" for learner, rate in rates.items())
            values = listed(apart if len(alike) > 1 else alike)
            said.append(f"{setting.meaning.capitalize()} was {values}.")
    given = [values for each in study.populations for values in each.settings]
    drawn = {f"{k} from {v}": 0 for each in given for k, v in each.items() if "(" in str(v)}
    if drawn:
        said.append(f"Infants drew {listed(drawn)}, within each setting's allowed range.")
    return list(dict.fromkeys(said))


def _families(study: Study) -> Iterator[str]:
    def details(part: Any, whole: str) -> str:
        said = [f"{shown(100 * part.share)}% of the {whole}"] if part.share is not None else []
        said += [f"{shown(part.talk)} times the talk"] if getattr(part, "talk", 1) != 1 else []
        said += _speech(part)
        said += [f"age bands {listed(part.age_bands)} in turn"] if part.age_bands else []
        said += [
            f"from {each.from_age:g} months, {', '.join(_speech(each)) or 'the usual corpus'}"
            for each in part.schedule
        ]
        return f" ({'; '.join(said)})" if said else ""

    for number, family in enumerate(study.scenario.families, start=1):
        caregivers = [
            (each.name or f"caregiver {place}") + details(each, "talk")
            for place, each in enumerate(family.caregivers, start=1)
        ]
        who = "one caregiver" if caregivers == ["caregiver 1"] else listed(caregivers)
        name = family.name or f"family {number}"
        yield f"In {name}{details(family, 'infants')}, infants heard {who}."


def _speech(part: Any) -> list[str]:
    corpus, coding = part.corpus, part.coding() | (part.corpus.coding() if part.corpus else {})
    named = [corpus.name or Path(corpus.source or "own counts").name] if corpus else []
    return named + [f"{k} {listed(v) if isinstance(v, list) else v}" for k, v in coding.items()]


def _generations(study: Study) -> Iterator[str]:
    if not (spec := study.scenario.generations):
        return
    caregivers = {
        "chain": "one adult of the generation before, in separate chains",
        "community": f"{spec.caregivers} adults drawn at random from the generation before",
        "graph": "its neighbours from the generation before, in a graph",
    }
    yield (
        f"In childsim's extension of the papers, we ran {spec.count:,} generations. The first "
        f"heard the corpus; each later infant heard {caregivers[spec.network]}."
    )
    if study.declared:
        yield (
            "Each adult spoke from one hypothesis, sampled from her beliefs, and her events were "
            "drawn independently."
        )
    else:
        yield (
            "After a mentioned property, an adult's ‘one’ included it with her own probability of "
            "that reading; otherwise the referent had it by chance (1/s)."
        )
        if {"pearl-mis", "pearl-mis-dp"} & _rules(study).keys():
            yield (
                "Under joint inference that probability is the reading's share of the competing "
                "antecedents at s = 1, which can be high while “Adult reading” is low."
            )
    yield "Results are those of the last generation, unless they are given by generation."


def _reading(study: Study) -> Iterator[str]:
    if not study.declared and "p_adult" in study.leads:
        yield (
            f"We say that an infant, or a generation's mean, favours the adult reading above a "
            f"probability of {FAVOURED}; that a learner's infants favour it when at least "
            f"{NEARLY_ALL:.0%} do; and that they do not reach it when at most "
            f"{1 - NEARLY_ALL:.0%} do. These thresholds are childsim's."
        )
    if not study.declared and "p_beh" in study.measures:
        yield (
            f"Looking is compared with that of 18-month-olds, {TODDLERS_LOOK} against a baseline "
            f"of {BASELINE_LOOK} (Lidz, Waxman & Freedman 2003, as used by Pearl & Mis 2016)."
        )
    if study.tracked < study.size:
        yield f"Curves over age are of {study.who(study.tracked)}."
    if study.examined < study.size:
        yield (
            "Final means and deviations are of all infants; ranges, shares and groups are of "
            f"{study.who(study.examined)}."
        )
    if any(each.draws for each in study.populations):
        yield (
            "Each draw's effect was tested alone, by one-way analysis of variance "
            f"(p < {CHANCE}), with a continuous draw cut into up to ten equal groups. The share "
            "of variance is ω²."
        )
