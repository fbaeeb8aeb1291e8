"""Finds each pronoun in a transcript, finds its antecedent, and gives it an event type."""

from childsim.corpus.coder import UNCODED
from childsim.phenomena.anaphoric_one.coder.records import Choices, Coding, Mention
from childsim.phenomena.anaphoric_one.coder.transcript import code_transcript

__all__ = ["UNCODED", "Choices", "Coding", "Mention", "code_transcript"]
