"""The papers' intake filters. Each is one function of what an event shows."""

from childsim.phenomena.anaphoric_one.events import Event


def any_one(event: Event) -> bool:
    """small or ungrammatical 'one'"""
    return event.form != "whole"


def small_one(event: Event) -> bool:
    """small 'one', as in 'another one'"""
    return event.form == "small"


def property_mentioned(event: Event) -> bool:
    """small 'one' after a mentioned property"""
    return event.form == "small" and event.modifier is not None


def referent_in_view(event: Event) -> bool:
    """small 'one' after a mentioned property, with an object to check it against"""
    return property_mentioned(event) and event.noun_in_view


def unambiguous(event: Event) -> bool:
    """small 'one' that can only include the property"""
    return referent_in_view(event) and event.negated and not event.property_in_view


def any_pronoun(event: Event) -> bool:
    """small 'one', and any other pronoun ('it', 'I want one') after a mentioned property"""
    return event.form == "small" or (event.form == "whole" and event.modifier is not None)


FILTERS = (any_one, small_one, property_mentioned, referent_in_view, unambiguous, any_pronoun)
