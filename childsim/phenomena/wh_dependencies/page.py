"""Wh-dependencies on the live page: an invented question, and its path."""

from random import Random

from childsim import Explainer, Infant, Picture
from childsim.phenomena.wh_dependencies.islands import ISLANDS
from childsim.phenomena.wh_dependencies.paths import WhDependency, dependency
from childsim.phenomena.wh_dependencies.questions import GAP, question
from childsim.phenomena.wh_dependencies.trigrams import NO_COMPLEMENTIZERS, TRIGRAMS
from childsim.views.words import quoted

LETTER, MARGIN, RIM = 8.5, 10, 3  # in the drawing's units


class WhExplainer(Explainer):
    first_learners = ("trigrams", "main-clauses", "no-complementizers")
    glossary = {
        f"Gap ({GAP})": "the place where the answer would go: ‘What did you see __?’",
        "Path": "the phrases that hold the gap but not the wh-word, outermost first.",
        "IP, VP, NP, PP, ADJP": "a clause; a verb, noun, preposition or adjective phrase.",
        "CP": "an embedded clause with the word that opens it, such as ‘that’ (null if none).",
        "Trigram": "three steps of a path in a row, counting ‘start’ and ‘end’.",
        "Filter": "decides which events a learner learns from.",
        "Island": "a phrase that adults won't put a gap in. Above 0, the learner finds a path "
        "into it less likely than a long path without it; at 2, a hundred times less.",
    }
    headline = "whether_island"
    plane = {ISLANDS[x].name + " island": (x,) for x in ("whether_island", "subject_island")}
    pictures_show_type = True
    example = "IP-VP-CP_that-IP-VP"

    def typed(self, sentence: str, scene: str) -> WhDependency:
        return dependency(sentence)

    def words(self, event: WhDependency, number: int) -> str:
        return question(event.phrases, Random(number))

    def reason(self, event: WhDependency, kind: str) -> str:
        return "the phrases that hold the gap but not the wh-word"

    def pictures(self, event: WhDependency) -> dict[str, Picture]:
        return {"scene": Picture("path", event.path, _nested(event), list(event.phrases))}

    def change(self, infant: Infant) -> str:
        event, rule = infant.event, infant.peers.theory.rule.name
        counted = {TRIGRAMS.name: event.trigrams, NO_COMPLEMENTIZERS.name: event.plain_trigrams}
        return f"Adds 1 to the count of {quoted(counted[rule])}." if rule in counted else ""


def _nested(event: WhDependency) -> str:
    """Each phrase is a box inside the one before, and the gap is in the last."""
    names = [*event.phrases, "gap"]
    widths = [LETTER * len(name) + MARGIN for name in names]
    depth = len(event.phrases)
    width, height = sum(widths) + RIM * depth + 2, 2 * RIM * depth + 20
    parts, left = [], 1.0
    for level, (name, own) in enumerate(zip(names, widths, strict=True)):
        inset = 1 + RIM * level
        if level < depth:
            parts.append(
                f'<rect x="{left}" y="{inset}" width="{width - left - inset}" rx="4" '
                f'height="{height - 2 * inset}" fill="#0072B2" fill-opacity=".07" stroke="#666"/>'
            )
        parts.append(f'<text x="{left + own / 2}" y="{height / 2 + 4.5}">{name}</text>')
        left += own
    return (
        f'<svg viewBox="0 0 {width} {height}" style="width:{width / 14:.2f}em;max-width:100%" '
        f'role="img" aria-label="{event.path}">{"".join(parts)}</svg>'
    )
