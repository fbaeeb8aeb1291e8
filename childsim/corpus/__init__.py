"""From transcripts to counts. The files here say what passes between the folders:

readers/ -> utterance.py -> coding/ (with a coder.py) -> tally.py -> counts/ -> distribution.py
"""
