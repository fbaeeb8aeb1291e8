"""Chains for a terminal, and as JSON."""

from typing import Any

from childsim.engine.plan import Plan
from childsim.views.chain import Chain, first_steps


def trace_text(plan: Plan, n: int) -> str:
    chains = first_steps(plan, n)
    generation = ", in generation 1" if plan.lineage.count > 1 else ""
    short = f", which has only {len(chains):,} events" if len(chains) < n else ""
    title = f"Trace of {plan.learner} on {plan.corpus}{generation}{short}"
    return "".join(f"{text}\n\n" for text in (title, *map(chain_text, chains)))


def trace_json(plan: Plan, n: int) -> list[dict[str, Any]]:
    return [chain_json(each) for each in first_steps(plan, n)]


def chain_text(chain: Chain) -> str:
    heard, who = chain.heard, f"{chain.learner}, infant {chain.infant}"
    if heard is None:
        return f"{who}: nothing has just been said"
    rows = [("Hears", f"{heard.speaker}: “{heard.utterance}”")]
    rows += [(each.caption.capitalize(), each.words) for each in heard.pictures.values()]
    if heard.mistaken:
        rows.append(("", f"mistaken for {heard.mistaken.words}"))
    if heard.missed:
        rows.append(("Classifies", "nothing: the infant missed this event"))
    else:
        named = _named(chain.kind_label, str(chain.kind))
        why = f"{named}: {chain.kind_reason}" if chain.kind_reason else chain.kind_label
        verdict = "let in" if chain.passed else "kept out"
        rows.append(("Classifies", why))
        rows.append(("Filters", f"{verdict}: {chain.filter_reason}"))
    weights = [
        f"{each.weight:.3f}  ‘{each.words}’" + (each.category and f" as {each.category}")
        for each in chain.readings
    ]
    beliefs = [
        f"{chain.before[name]:.6f} -> {after:.6f}  {_named(chain.measures[name].label, name)}"
        for name, after in chain.after.items()
    ]
    beliefs += [chain.change] if chain.change else []
    for stage, lines in (("Weighs", weights), ("Believes", beliefs)):
        rows += [("" if place else stage, line) for place, line in enumerate(lines)]
    title = f"{who}, event {heard.number:,} at {heard.age:.3f} months"
    return "\n".join([title, *(f"  {stage:11}{line}" for stage, line in rows)])


def _named(label: str, name: str) -> str:
    return label if label == name else f"{label} ({name})"


def chain_json(chain: Chain) -> dict[str, Any]:
    assert chain.heard
    heard = chain.heard._asdict()
    drawn = {name: picture.data for name, picture in heard.pop("pictures").items()}
    mistaken = heard.pop("mistaken")
    perceived = None if heard["missed"] else mistaken.data if mistaken else drawn.get("scene")
    readings = [
        {"category": each.category, "words": each.words, "weight": each.weight}
        for each in chain.readings
    ]
    rest = {
        key: value
        for key, value in vars(chain).items()
        if key not in ("heard", "weighs", "measures")
    }
    scenes = {"mentioned": None, "scene": None, "perceived": perceived} | drawn
    return heard | scenes | rest | {"readings": readings}
