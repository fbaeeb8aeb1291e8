"""The methods' account of the input: whose speech it was, how it was coded, and who checked it."""

from collections.abc import Iterator

from childsim.views.run_view import RunView


def sentences(run: RunView) -> Iterator[str]:
    yield f"The input came from {'; '.join(run.corpora)}."
