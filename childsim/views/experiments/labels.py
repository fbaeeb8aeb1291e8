"""Names that tables and figures share."""

from collections import Counter
from typing import Any


def population_names(manifest: dict[str, Any]) -> dict[tuple[str, str], str]:
    """By learner and corpus: the learner's name, with the corpus where it heard several."""
    pairs = [(each["learner"], each["corpus"]) for each in manifest["populations"]]
    corpora = Counter(learner for learner, _ in pairs)
    return {pair: " on ".join(pair) if corpora[pair[0]] > 1 else pair[0] for pair in pairs}
