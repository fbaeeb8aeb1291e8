import pytest

from .scoring import DATA, score_dialogues, score_forms

pytestmark = pytest.mark.skipif(
    not (DATA / "one-forms.csv").exists(), reason="the labelled data is not in ../shared/data"
)


@pytest.mark.parametrize("name", ["mor.cha", "ud.cha"])
def test_dialogues_in_each_tag_set(name):
    total, wrong = score_dialogues(DATA, name)
    assert len(wrong) <= 0.05 * total, wrong


def test_form_of_one_in_real_speech():
    total, wrong = score_forms(DATA, held_out=False)
    held_out_total, held_out_wrong = score_forms(DATA, held_out=True)
    held_out_errors = len(held_out_wrong)  # a count, so that a failure doesn't show them
    assert held_out_errors <= 0.08 * held_out_total
    assert len(wrong) + held_out_errors <= 0.05 * (total + held_out_total)
