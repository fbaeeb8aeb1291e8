"""What the results say, in plain words. Every sentence is worked out from the numbers."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from childsim.learning.measures import BASELINE_LOOK, TODDLERS_LOOK
from childsim.views.figures.factors import Factor, factors
from childsim.views.figures.study import Population, Study
from childsim.views.report.words import events, listed, number, percent

FAVOURED = 0.5  # an infant favours a reading that it holds more likely than not
NEARLY_ALL = 0.95
CHANCE = 0.001  # strict, since a report may try many draws on many learners
VERDICTS = {
    "favours": "Infants favour the adult reading under",
    "splits": "Infants are divided over the adult reading under",
    "rejects": "Infants do not reach the adult reading under",
    "": "No adult target is known for",
}


class Finding(NamedTuple):
    subject: str
    text: str
    verdict: str = ""


class Findings(NamedTuple):
    headline: str
    sections: dict[str, list[Finding]]


def findings(study: Study) -> Findings:
    populations = study.populations
    lineages = populations if study.scenario.generations else []
    sections = {
        "Across generations (childsim's extension of the papers)": [
            Finding(each.label, _survival(study, each)) for each in lineages
        ],
        f"Learner by learner, {study.when}": [_outcome(study, each) for each in populations],
        "How much the corpus matters": list(_corpora(study)),
        "Who differs, and why": [
            Finding(each.label, " ".join(_difference(study, factor) for factor in found))
            for each in populations
            if (found := factors(study, each))
        ],
        "Before comparing learners": list(_cautions(study)),
    }
    return Findings(_headline(study), {title: found for title, found in sections.items() if found})


def _judged(study: Study, each: Population) -> bool:
    """Whether there is an adult reading to reach."""
    if study.declared or each.lead != "p_adult":
        return False
    return bool(each.infants.p_adult.dropna().between(-1e-9, 1 + 1e-9).all())


def _favouring(each: Population) -> float:
    return float((each.infants[each.lead].dropna() > FAVOURED).mean())


def _verdict(study: Study, each: Population) -> str:
    if not _judged(study, each):
        return ""
    share = _favouring(each)
    return "favours" if share >= NEARLY_ALL else "splits" if share > 1 - NEARLY_ALL else "rejects"


def _headline(study: Study) -> str:
    alike: dict[str, list[str]] = {}
    for learner, own in _by_learner(study).items():
        claims = {each.label: _claim(study, each) for each in own}
        if len(same := set(claims.values())) == 1:
            claims = {f"{learner} on every corpus" if len(own) > 1 else learner: same.pop()}
        for name, claim in claims.items():
            alike.setdefault(claim, []).append(name)
    order = [*VERDICTS.values(), *alike]
    said = [f"{claim} {listed(alike[claim])}." for claim in sorted(alike, key=order.index)]
    generations = study.scenario.generations
    return " ".join([f"In generation {generations.count}:", *said] if generations else said)


def _claim(study: Study, each: Population) -> str:
    """The start of a sentence that ends with learners' names."""
    names = study.declared.likelihoods if study.declared else {}
    means = {name: each.summary["mean"].get(f"p_{name}") for name in names}
    if not means or None in means.values():
        return VERDICTS[_verdict(study, each)]
    top = [name for name, mean in means.items() if number(mean) == number(max(means.values()))]
    return f"Mean belief is {'jointly ' * (len(top) > 1)}highest in {listed(top)} under"


def _by_learner(study: Study) -> dict[str, list[Population]]:
    learners = dict.fromkeys(each.learner for each in study.populations)
    return {name: [x for x in study.populations if x.learner == name] for name in learners}


def _outcome(study: Study, each: Population) -> Finding:
    said = [_belief(study, each), _intake(study, each)]
    if study.is_looking("p_beh") and each.has("p_beh"):
        said.append(_looking(study, each))
    return Finding(each.label, " ".join(said), _verdict(study, each))


def _belief(study: Study, each: Population) -> str:
    means = each.summary["mean"]
    if not _judged(study, each):
        ends = (f"{study.words(name)}: {number(mean)}." for name, mean in means.items())
        return ("Means over infants. " if study.size > 1 else "") + " ".join(ends)
    lead, share = each.summary.loc[each.lead], _favouring(each)
    if study.size == 1:
        return f"The infant ends with probability {number(lead['mean'])} for the adult reading."
    reach = f"{number(lead.low)} to {number(lead.high)}"
    spread = "" if number(lead.low) == number(lead.high) else f" (middle 95%: {reach})"
    who = study.who(study.examined) if study.examined < study.size else "the infants"
    who += " who have that measure" if lead.infants < study.size else ""
    return (
        f"The adult reading ends at a mean probability of {number(lead['mean'])}{spread}, and "
        f"{'all' if share == 1 else percent(share) if share else 'none'} of {who} favour it."
    )


def _intake(study: Study, each: Population) -> str:
    heard, taken = each.intake.heard.sum(), each.intake.set_index("type").taken_in
    if not heard:
        return "Nothing was learnt: no informative event was heard."
    if not taken.sum():
        return f"Nothing was learnt: none of the {events(heard)} events heard passed the filter."
    amount = "all" if taken.sum() == heard else f"{events(taken.sum())} of"
    return (
        f"The filter let in {amount} the {events(heard)} events "
        f"{'heard' if study.size == 1 else 'that the average infant heard'}; "
        f"{percent(taken.max() / taken.sum())} of those were "
        f"“{study.type_words(str(taken.idxmax()))}” events."
    )


def _looking(study: Study, each: Population) -> str:
    looks = each.summary["mean"].p_beh
    nearer, further = f"18-month-olds' {TODDLERS_LOOK}", f"baseline of {BASELINE_LOOK}"
    toddler = abs(looks - TODDLERS_LOOK) < abs(looks - BASELINE_LOOK)
    if not toddler:
        nearer, further = further, nearer
    whole = each.summary.infants.p_beh == study.size
    text = (
        f"The share of looks at the familiar bottle{'' if whole else ', where it is modelled,'} "
        f"is {number(looks)}, nearer the {nearer} than the {further}"
    )
    hollow = toddler and whole and _verdict(study, each) == "rejects"
    return text + (": the toddlers' behaviour without the adult grammar." if hollow else ".")


def _survival(study: Study, each: Population) -> str:
    means = each.generations.pivot(index="generation", columns="measure", values="mean")
    ends = means.index[[0, -1]].unique()
    said = [
        f"{study.words(name)}: "
        + listed(f"{number(means[name][end])} in generation {end}" for end in ends)
        + "."
        for name in (each.summary.index if study.declared else [each.lead])
    ]
    if len(ends) > 1 and _judged(study, each):
        said.insert(0, fate((means[each.lead] > FAVOURED).tolist()))
    return " ".join(said)


def fate(held: list[bool]) -> str:
    """`held` says, for each generation, whether its mean favours the adult reading."""
    if all(held):
        return f"The adult grammar survives all {len(held)} generations."
    if not any(held):
        return "No generation favours the adult grammar."
    settled = len(held) - held[::-1].index(not held[-1]) + 1
    if sum(before != after for before, after in zip(held, held[1:], strict=False)) > 1:
        end = "held" if held[-1] else "lost"
        return f"The adult grammar comes and goes, and is {end} from generation {settled}."
    return f"The adult grammar {'emerges' if held[-1] else 'is lost'} in generation {settled}."


def _corpora(study: Study) -> Iterator[Finding]:
    for learner, own in _by_learner(study).items():
        if len(own) > 1:
            ranked = sorted((each.summary["mean"][each.lead], each.corpus) for each in own)
            (low, worst), (high, best) = ranked[0], ranked[-1]
            text = f"from {number(low)} (on {worst}) to {number(high)} (on {best})."
            text = f"{number(low)} on each corpus." if number(low) == number(high) else text
            if _judged(study, own[0]):
                same = len({_verdict(study, each) for each in own}) == 1
                text += " The verdict is the same on all." if same else " The verdict changes."
            yield Finding(learner, f"{study.words(own[0].lead)}: {text}")


def _difference(study: Study, factor: Factor) -> str:
    def group(row: Any) -> str:
        return f"{number(row['mean'])} for {row['name']} ({row.infants:,} infants)"

    if factor.chance > CHANCE:
        return f"No effect of {factor.words} stands out from chance."
    ranked = factor.groups.sort_values("mean")
    among = f" among {study.who(study.examined)}" if study.examined < study.size else ""
    among += ", for those who have this draw" * bool(ranked.infants.sum() < study.examined)
    return (
        f"Grouping by {factor.words} accounts for {percent(factor.explained)} of the variance "
        f"in “{study.words(factor.population.lead)}”{among}: the mean is lowest at "
        f"{group(ranked.iloc[0])}, and highest at {group(ranked.iloc[-1])}."
    )


def _cautions(study: Study) -> Iterator[Finding]:
    heard: dict[str, list[str]] = {}
    periods: dict[str, list[str]] = {}
    for learner, own in _by_learner(study).items():
        names = [each.corpus for each in own if not each.corpus.endswith(", own m : n")]
        heard.setdefault(listed(names), []).append(learner)
        first, (theory, *mixed) = own[0], own[0].theories
        if not mixed and "t" in theory["settings"]:
            t = theory["settings"]["t"]
            t = first.intake.taken_in.sum() if t is None else t
            size = t if isinstance(t, str) else f"{t:,.0f}"
            periods.setdefault(size, []).append(first.label)
    if len(heard) > 1:
        who = "; ".join(f"{listed(names)} heard {corpus}" for corpus, names in heard.items())
        yield Finding("They heard different input", f"{who}. Name a corpus to give all the same.")
    if len(periods) > 1:
        sizes = "; ".join(f"{t} for {listed(names)}" for t, names in periods.items())
        yield Finding(
            "They take steps of different sizes",
            f"A step is 1 / (t + 1) of the way, and t is on average {sizes}. So step size, as "
            "well as the filter, may explain how they differ. Set t to give all the same.",
        )
