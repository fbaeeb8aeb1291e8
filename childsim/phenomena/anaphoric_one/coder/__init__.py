"""Finds each pronoun in a transcript, finds its antecedent, and gives it an event type.

Start at pronoun_coder.py. The rules are numbered as in the manual's page on this coder.
"""
