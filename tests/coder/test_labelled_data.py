import pytest

from .labelled import DATA, HELD_OUT, child_directed, gum
from .scoring import bare_per_modified, closed_up, code, score_dialogues, score_forms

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


def answered(documents):
    """Each labelled pronoun's row, its label, and whether the antecedent is right."""
    for document in documents:
        for mention in code(document.utterances).mentions:
            if answer := document.answers.get(mention[:2]):
                words = mention.antecedent.replace("'", " '").split()
                yield (
                    mention,
                    answer,
                    bool(answer.nouns.intersection(words)) or not (words or answer.nouns),
                )


def test_antecedents_in_child_directed_speech_that_was_held_out():
    documents = [each for each in child_directed(DATA) if each.name in HELD_OUT]
    right = [right for _, answer, right in answered(documents) if answer.nouns]
    assert sum(right) >= 0.72 * len(right) > 0


def test_the_weights_still_fit_the_speech_they_were_trained_on():
    """They don't if a cue was renamed or changed without running scripts/train-coder."""
    found = sorted(answered(gum(DATA)), key=lambda each: -each[0].doubt)
    wrong = [(mention.type == "indir_unamb") != answer.has_property for mention, answer, _ in found]
    assert sum(right for _, _, right in found) >= 0.55 * len(found)
    assert sum(wrong[: len(found) // 4]) >= sum(wrong) / 2
    assert sum(mention.doubt for mention, _, _ in found) == pytest.approx(sum(wrong), rel=0.2)


def test_m_to_n_is_near_that_of_the_gold_trees():
    assert bare_per_modified(closed_up(DATA)) == pytest.approx(5.8, rel=0.1)
