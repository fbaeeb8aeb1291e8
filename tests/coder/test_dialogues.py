from pathlib import Path

import pytest

from .speech import mistakes

LINES = Path(__file__).with_name("dialogues.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("dialogue", [line for line in LINES if line and line[0] != "#"])
def test_dialogue_is_coded_as_labelled_in_both_tag_sets(dialogue):
    assert mistakes(dialogue, "mor") == []
    assert mistakes(dialogue, "ud") == []
