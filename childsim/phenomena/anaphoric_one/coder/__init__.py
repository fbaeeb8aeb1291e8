"""Finds each pronoun in a transcript, finds its antecedent, and gives it an event type."""

from childsim.corpus.coder import UNCODED
from childsim.phenomena.anaphoric_one.coder.records import Choices, CodedPronouns, Mention
from childsim.phenomena.anaphoric_one.coder.transcript import code_transcript

__all__ = ["UNCODED", "Choices", "CodedPronouns", "Mention", "code_transcript"]
