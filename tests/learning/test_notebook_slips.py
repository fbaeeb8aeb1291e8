"""What people get wrong while they write a phenomenon, a cell at a time."""

import warnings
from collections import namedtuple

import pandas as pd
import pytest

import childsim
from childsim import InputError
from childsim.experiments.cells.estimate import seconds_each
from childsim.experiments.priors import read_priors
from childsim.files import CORPORA
from childsim.scenario.planner import Planner
from childsim.scenario.scenario import make_scenario
from childsim.views.report.findings import findings, headline
from childsim.views.report.methods import paragraphs
from childsim.views.terminal.run_tables import as_json

FIRST_CELL = """
from typing import NamedTuple
import childsim

class Use(NamedTuple):
    verb: str
    frame: str

@childsim.coder
def frames(utterance):
    for word in utterance.words:
        if word.tag == "VERB":
            yield word, Use("eat", "Trans")

def share(item, counts):
    return counts[item.verb, item.frame] / counts[item.verb].sum()

@childsim.rule(score=share)
def tally(event, counts=childsim.Array("verb", "frame", start=1), *, Step=1.0):
    counts[event.verb, event.frame] += Step

def no_go(event):
    return event.verb != "go"

def make(**changes):
    usual = dict(name="frames", event_named=Use, coder=frames, rules=[tally], filters=[no_go])
    return childsim.Phenomenon(**usual | {"test_items": {"p_eat": Use("eat", "Trans")}} | changes)

VERBS = make()
"""
HEARD = {"eat | Trans": 5, "eat | Intrans": 1, "go | Intrans": 4}
SMALL = {"corpus": HEARD, "infants": 2, "engine": "agents"}


@pytest.fixture
def notebook():
    names = {"__name__": "__main__"}
    exec(FIRST_CELL, names)
    return names


def test_a_phenomenon_can_come_first_and_name_its_class_of_events(notebook):
    with warnings.catch_warnings(action="error"):
        results = childsim.run(notebook["VERBS"], **SMALL)
    assert results.means.p_eat.tolist() == [6 / 8]
    assert not any("Test items" in note or "no verdict" in note for note in results.notes)


def test_a_coder_can_yield_the_event_itself(notebook):
    count = childsim.count_corpus(CORPORA / "example.cha", coder=notebook["frames"])
    assert count.counts.index.tolist() == ["eat | Trans"]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("no_go", "def no_go(event): return True"),
        ("share", "def share(item, counts): return 0.5"),
        ("frames", "@childsim.coder\ndef frames(utterance): return []"),
    ],
)
def test_a_function_defined_again_is_not_stale_in_silence(notebook, name, cell):
    exec(cell, notebook)
    with pytest.warns(UserWarning, match=f"{name} was defined again"):
        childsim.run(notebook["VERBS"], **SMALL)


def test_a_rule_defined_again_says_what_to_run(notebook):
    exec("@childsim.rule\ndef tally(event, p_eat=0.5): return p_eat", notebook)
    with pytest.raises(InputError, match="run the code that makes the phenomenon again"):
        childsim.run(notebook["VERBS"], code=notebook["tally"], **SMALL)


@pytest.mark.parametrize(
    ("slip", "fix"),
    [
        ({"rules": len}, "rules as a list"),
        ({"filters": len}, "filters as a list"),
        ({"test_items": []}, "test_items as a dict"),
        ({"test_items": {"p": ("eat", "Trans")}}, r"as in Use\('eat', 'Trans'\)"),
        ({"measures": {"p_eat": "eating"}}, "childsim.Measure"),
        ({"corpora": {"small": HEARD}}, "childsim.BuiltInCorpus"),
        ({"report": childsim.Reporting()}, "give report without"),
        ({"ages": "18-30"}, "two numbers"),
        ({"coder": lambda utterance: []}, "put @childsim.coder"),
    ],
)
def test_a_part_of_the_wrong_shape_is_refused_at_once(notebook, slip, fix):
    with pytest.raises(InputError, match=fix) as refused:
        notebook["make"](**slip)
    assert refused.value._render_traceback_() == [f"InputError: {refused.value}"]


def test_a_misspelt_test_item_or_criterion_is_noted(notebook):
    verbs = notebook["make"](test_items={"p": notebook["Use"]("eat", "trans")}, success="q>0.5")
    notes = " ".join(childsim.run(verbs, **SMALL).notes)
    assert "p has the frame 'trans'" in notes
    assert "no learner reports q" in notes


@pytest.mark.parametrize("column", ["count", "Freq", "N", "frequency"])
def test_a_table_of_events_may_call_its_counts_otherwise(notebook, tmp_path, column):
    rows = pd.DataFrame({"Frame": ["Trans", "Intrans"], "verb": "eat", column: [5, 1]})
    rows.to_csv(path := tmp_path / "uses.csv", index=False)
    for corpus in (path, rows, rows.loc[rows.index.repeat(rows[column])].drop(columns=column)):
        results = childsim.run(notebook["VERBS"], **SMALL | {"corpus": corpus})
        assert results.means.p_eat.tolist() == [6 / 8]


@pytest.mark.parametrize(
    ("row", "note"), [("Eat", "apart from the same in lower case: Eat"), ("", "an empty verb")]
)
def test_a_spreadsheets_capital_or_merged_cell_is_noted(notebook, tmp_path, row, note):
    (path := tmp_path / "uses.txt").write_text(f"verb\tframe\neat\tTrans\n{row}\tIntrans\n")
    results = childsim.run(notebook["VERBS"], **SMALL | {"corpus": path})
    assert sum(note in each for each in results.notes) == 1


def test_a_table_of_too_many_events_is_refused_where_it_passes_the_limit(notebook, monkeypatch):
    monkeypatch.setattr("childsim.corpus.sources.event_tables.MAX_TYPES", 5)
    table = pd.DataFrame({"verb": list("abcdefghij"), "frame": "Trans"})
    with pytest.raises(InputError, match="line 8: the limit is 5 different events"):
        childsim.run(notebook["VERBS"], corpus=table)


def test_check_asks_for_a_corpus_and_tries_the_filters(notebook):
    with pytest.raises(InputError, match="name one to check it on"):
        childsim.check(notebook["VERBS"])
    with pytest.raises(InputError, match=r"filter .* has no attribute 'lemma'"):
        childsim.check(notebook["make"](filters=[lambda event: event.lemma]), corpus=HEARD)


@pytest.mark.parametrize(
    ("typed", "column"), [("Step", "Step"), ("step", "step"), ("STEP", "step")]
)
def test_a_sweep_keeps_a_settings_own_spelling(notebook, tmp_path, typed, column):
    verbs, out = notebook["VERBS"], tmp_path / "swept"
    swept = childsim.sweep(verbs, vary={typed: [1, 2]}, out=out, **SMALL)
    assert swept.summary.set_index(column)["mean"].to_dict() == {1: 6 / 8, 2: 11 / 14}
    assert childsim.rerun(out, code=verbs).summary.equals(swept.summary)


def test_a_sweep_says_why_a_brought_type_cannot_be_varied(notebook):
    with pytest.raises(InputError, match="lists that type"):
        childsim.sweep(notebook["VERBS"], vary={"eat | Trans": [1, 2]}, **SMALL)


def test_the_time_allowed_for_includes_scoring_in_python(notebook):
    def seconds(items):
        items = {f"p_{n}": notebook["Use"]("eat", "Trans") for n in range(items)}
        scenario = make_scenario(notebook["make"](test_items=items), corpus=HEARD)
        return seconds_each(Planner(scenario).plans(), "compiled")

    assert seconds(100) > 50 * seconds(1)


def test_a_long_experiment_says_that_it_is_going(notebook, monkeypatch, caplog):
    monkeypatch.setattr("childsim.experiments.cells.runner.LOGGED_SECONDS", 0)
    childsim.sweep(notebook["VERBS"], vary={"Step": [1, 2]}, **SMALL)
    assert caplog.messages == ["This sweep is about 50% done."]


def test_a_coding_sheet_is_a_corpus_of_events_too(notebook, tmp_path):
    sheet, verbs = tmp_path / "verbs.csv", notebook["VERBS"]
    count = childsim.count_corpus(CORPORA / "example.cha", coder=verbs.coder(), sheet=sheet)
    small = SMALL | {"settings": {"exposure": count.utterances}, "engine": "compiled"}
    heard = childsim.run(verbs, **small | {"corpus": sheet}).intake.heard.sum()
    assert heard == count.counts.coded.sum() > 0


def test_slips_with_a_filter_are_named(notebook):
    def objects(event):
        return event.verb == "go" or event.frame == "trans"

    with pytest.raises(InputError, match="if it is a filter"):
        childsim.run(notebook["VERBS"], learners=[objects], **SMALL)
    with pytest.raises(InputError, match="write 'Trans' with its capitals"):
        childsim.run(notebook["VERBS"], learner={"filter": objects, "rule": "tally"}, **SMALL)


def test_two_phenomena_of_one_name_and_their_listing(notebook):
    first, second = (notebook["make"](name="Verbs") for _ in range(2))
    with pytest.raises(InputError, match="two phenomena are called"):
        childsim.run(phenomenon="Verbs", code=[first, second], **SMALL)
    listed = childsim.list(first)
    assert listed["phenomena"].name.str.lower().tolist().count("verbs") == 1
    assert listed["measures"].name.tolist() == ["p_eat"]


def test_a_childs_notes_say_which_numbers_are_the_whole_corpuss(tmp_path):
    text = (CORPORA / "example.cha").read_text("utf-8").replace("@End", "")
    for child in ("Robin", "Sam"):
        (tmp_path / f"{child}.cha").write_text(text, "utf-8")
    count = childsim.count_corpus(tmp_path, path_pattern="{child}.cha")
    (faults,) = (note for note in count.notes if note.startswith("Lines with faults: 2."))
    assert all(f"(In the whole corpus) {faults}" in x.notes for x in count.groups("child"))


@pytest.mark.parametrize(
    ("cell", "fix"),
    [
        ("def own(event, p_t=0.5): return 1 if event.frame == 'trans' else 0", "write 'Trans'"),
        ("def own(kind, p_t=0.5): return 1 if kind == 'Trans' else 0", "is no type"),
        ("def own(use, p_t=0.5): return 1 if use.frame == 'Trans' else 0", "parameter event"),
        ("own = childsim.rule(lambda kind, n=0: n, score=lambda item, n: None)", "return missing"),
    ],
)
def test_slips_in_a_rule_for_brought_types_are_named(notebook, cell, fix):
    exec(cell, notebook)
    with pytest.raises(InputError, match=fix):
        childsim.run(notebook["VERBS"], learner=notebook["own"], **SMALL)


def test_a_rule_may_compare_texts_that_this_corpus_lacks(notebook):
    def own(kind, p_t=0.5):
        return 1 if kind in ("eat | Trans", "sleep | Trans") else p_t

    assert childsim.run(notebook["VERBS"], learner=own, **SMALL).means.p_t.tolist() == [1]


def test_events_may_be_a_plain_named_tuple_and_types_be_spaced_anyhow(notebook):
    verbs = notebook["make"](event_named=namedtuple("Plain", "verb frame"), types=["eat|Trans"])
    results = childsim.run(verbs, settings={"eat | Trans": 13}, **SMALL)
    assert results.means.p_eat.tolist() == [14 / 16]


def test_a_report_takes_ones_own_words_table_and_figure(notebook, tmp_path):
    class Own(childsim.Reporting):
        def methods(self, run):
            return "We did things."

        def tables(self, run):
            yield childsim.ReportTable("Own table", ["verb", "uses"], [["eat", 6.25]])

        def charts(self, run):
            yield childsim.Chart("own", "Own figure", "A caption.", childsim.marks.panels(1))

    results = childsim.run(notebook["make"](report=Own), **SMALL)
    page = childsim.report(results, out=tmp_path).read_text("utf-8")
    assert all(text in page for text in ("We did things.", "Own table", "6.25", "Own figure"))


def test_verdicts_intervals_and_reversals_are_shown_and_agree():
    results = childsim.run(
        corpus=CORPORA / "example.cha",
        by="child",
        learner="dir-filtered",
        infants=20,
        settings={"exposure": 5000},
    )
    (row,) = results.verdicts.to_dict("records")
    assert str(results.criterion) == results.reversals.success[0]
    assert (
        as_json(results)["verdicts"][0]["verdict"] == row["verdict"] == results.reversals.verdict[0]
    )
    assert "{mean:.3f} ({ci_low:.3f} to {ci_high:.3f})".format(**row) in repr(results)
    for reverses in (True, False):
        results.reversals["reverses"] = reverses
        view = childsim.RunView(results)
        assert "generation" not in " ".join(paragraphs(view))
        for before, said in ("succeeds", "reverses for dir"), ("unclear", "too wide to settle it"):
            results.reversals[["verdict", "changed_verdict"]] = before, "unclear"
            assert (said in headline(view)) is reverses
        assert "reverses" not in headline(view)
        assert ("What the conclusion rests on" in findings(view)) is reverses


def test_a_correction_is_a_whole_event_however_it_is_typed(notebook, tmp_path):
    sheet = tmp_path / "verbs.csv"
    childsim.count_corpus(CORPORA / "example.cha", coder=notebook["frames"], sheet=sheet)

    def corrected(*types):
        rows = pd.read_csv(sheet).sort_values("audit_order")
        rows["corrected_type"] = [*types] + [""] * (len(rows) - len(types))
        rows.to_csv(sheet, index=False)
        return childsim.count_corpus(sheet).counts.coded

    coded = corrected("Eat|trans", "eat|Intrans", "eat | Intrans", "OK", "uninformative")
    assert set(coded.index) == {"eat | Trans", "eat | Intrans"} and coded["eat | Intrans"] == 2
    for slip in "yes", "Intrans":
        with pytest.raises(InputError, match=f"line .*'{slip}' is not a whole event; write ok"):
            corrected(slip)


def test_a_table_of_events_can_be_run_by_child(notebook, tmp_path):
    rows = [("Ada", "eat", "Trans")] * 3 + [("Ben", "eat", "Intrans"), ("ada", "go", "Intrans")]
    frame, path = pd.DataFrame(rows, columns=["Child", "verb", "frame"]), tmp_path / "uses.csv"
    frame.to_csv(path, index=False)
    study = SMALL | {"phenomenon": notebook["VERBS"]}
    for number, corpus in enumerate([frame, frame.value_counts(), path]):
        results = childsim.run(study | {"corpus": corpus}, by="child", out=tmp_path / str(number))
        assert results.infants.groupby("child").p_eat.mean().to_dict() == {"Ada": 0.8, "Ben": 1 / 3}
        assert not any("not used" in note for note in results.notes)
        assert childsim.rerun(results).infants.equals(results.infants)
    with pytest.raises(InputError, match="the columns verb, frame, sex"):
        childsim.run(study, corpus=path, by="sex")
    frame.loc[1, "Child"] = None  # as under a merged cell
    with pytest.raises(InputError, match="line 3: its child is missing"):
        childsim.run(study, corpus=frame, by="child")


def test_a_series_of_counts_is_a_corpus(notebook):
    results = childsim.run(notebook["VERBS"], **SMALL | {"corpus": pd.Series(HEARD)})
    assert results.means.p_eat.tolist() == [6 / 8]


def test_slips_in_counting_and_fitting_say_what_to_write():
    with pytest.raises(InputError, match=r"count_corpus\(...\).by\('child'\)"):
        childsim.count_corpus(CORPORA / "three-children", by="child")
    with pytest.raises(InputError, match="write one with corpus count --sheet"):
        childsim.review_summary(CORPORA / "three-children")
    with pytest.raises(InputError, match="name a column after a measure: .*p_beh"):
        childsim.fit(data=[{"infant": 1, "looking": 0.5}], learner="dir-eo")
    priors = read_priors({"s": "2-20", "talk": "uniform(1e-1, 2)"}, "prior")
    assert priors == {"s": "uniform(2, 20)", "talk": "uniform(1e-1, 2)"}


def test_test_items_and_contrasts_say_what_they_are(notebook):
    items = {"p_eat": notebook["Use"]("eat", "Trans"), "p_go": notebook["Use"]("go", "Trans")}
    verbs = notebook["make"](test_items=items, contrasts={"gap": ("p_eat", "p_go")})
    meanings = childsim.list(verbs)["measures"].set_index("name").meaning
    assert meanings["gap"] == "p_eat minus p_go" and "test item" in meanings["p_go"]


def test_a_part_of_a_sheets_frame_says_how_to_take_one_child():
    sheet = childsim.count_corpus(CORPORA / "example.cha").sheet
    with pytest.raises(InputError, match=r"the sheet's frame: 5 of .*count.by\('child'\)"):
        childsim.run(corpus=sheet.head())


def test_a_fit_says_that_a_scenarios_infants_slowed_it():
    study = {"corpus": {"dir_unamb": 3}, "learner": "dir-eo"}
    data = [{"measure": "p_beh", "mean": 0.5, "se": 0.1}]
    for infants in 40, None:
        notes = childsim.fit(study, data=data, infants=infants).notes
        assert any("Leave infants out" in note for note in notes) == bool(infants)
