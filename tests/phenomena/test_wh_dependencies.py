"""Pearl & Sprouse's learner against its closed form, and with all that general code offers."""

import json
import math
from collections import Counter
from random import Random

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import childsim
from childsim.cli import app
from childsim.phenomena.wh_dependencies import PHENOMENON, authors
from childsim.phenomena.wh_dependencies.islands import ISLANDS
from childsim.phenomena.wh_dependencies.paths import PHRASES, dependency
from childsim.phenomena.wh_dependencies.questions import question
from childsim.phenomena.wh_dependencies.speech import PATHS
from childsim.scenario.scenario import make_scenario
from childsim.views.experiments import view_of
from childsim.views.page.setups import SetupMenu
from childsim.views.page.tab import Tab

WH = "wh-dependencies"
THAT, WHETHER = "IP-VP-CP_that-IP-VP", "IP-VP-CP_whether-IP-VP"
SMALL = {"IP": 30, "IP-VP": 150, "IP-VP-IP-VP": 12, THAT: 8}


def run(**options):
    return childsim.run(**{"phenomenon": WH, "infants": 3} | options)


def means(results):
    return results.infants.groupby("learner")[[*ISLANDS, *authors.RUN]].mean()


def closed_form(heard, path, smoothing=0.5, possible=1210):
    def trigrams(path):
        labels = ["start", *path.split("-"), "end"]
        return list(zip(labels, labels[1:], labels[2:], strict=False))

    counts = Counter()
    for kind, count in heard.items():
        for trigram in trigrams(kind):
            counts[trigram] += count
    total = counts.total() + smoothing * possible
    return sum(math.log10((counts[each] + smoothing) / total) for each in trigrams(path))


def test_the_authors_figures_are_within_our_infants_range(tmp_path):
    found = childsim.replicate(WH, out=tmp_path / "out")
    figures = found.figures
    assert len(figures) == 27
    assert figures.published.between(figures.lowest, figures.highest).all()
    assert (figures.highest - figures.lowest).max() < 2.5  # so the range is a real test
    assert len(found.islands) == 4
    assert (found.islands.lowest > 0).all()
    assert found.verdict.startswith("27 of the authors' 27")
    saved = json.loads((tmp_path / "out" / "replication.json").read_text())
    assert saved["figures"][0] == figures.iloc[0].to_dict()
    assert {"islands.pdf", "paths.svg"} <= {each.name for each in (tmp_path / "out").iterdir()}


def test_under_shuffle_the_learner_equals_the_closed_form():
    shown = CliRunner().invoke(app, ["run", "--phenomenon", WH, "--infants", "3", "--json"])
    found = json.loads(shown.stdout)
    heard = {path: round(n * 200_000 / 20_961) for path, n in authors.COUNTS.items()}
    measures = found["learners"]["trigrams"]
    for path, published in authors.RUN.items():
        assert measures[path]["mean"] == pytest.approx(closed_form(heard, path), abs=1e-12)
        assert measures[path]["mean"] == pytest.approx(published, abs=0.15)
    for name, each in ISLANDS.items():
        effect = closed_form(heard, each.no_island) - closed_form(heard, each.island)
        assert measures[name]["mean"] == pytest.approx(effect)
        assert effect > 4
    assert [each["verdict"] for each in found["verdicts"]] == ["succeeds"]


def test_smoothing_and_paths_that_a_corpus_brings():
    heard = SMALL | {"IP-VP-ADJP-PP": 5}
    results = run(corpus=SMALL | {"ip-vp-adjp-pp": 5}, settings={"smoothing": 0.1})
    assert results.means[THAT].item() == pytest.approx(closed_form(heard, THAT, 0.1))
    assert (results.trajectories.age.min(), results.trajectories.age.max()) == (24, 60)


@pytest.mark.parametrize("path", ["IP-XP", "IP VP", "IP--VP", "IP-" * 30 + "VP"])
def test_what_is_no_path_is_refused(path):
    with pytest.raises(childsim.InputError, match="path"):
        run(corpus={path: 5})


def test_filters_and_one_label_for_every_cp():
    short = {path: n for path, n in SMALL.items() if path != THAT}
    learners = ["main-clauses", "up-to-4+trigrams", "up-to-5+trigrams", "no-complementizers"]
    found = means(run(corpus=SMALL, learners=learners))
    plain = short | {"IP-VP-CP-IP-VP": 8}
    assert found[THAT][learners].tolist() == pytest.approx(
        [
            closed_form({"IP": 30, "IP-VP": 150}, THAT),
            closed_form(short, THAT),
            closed_form(SMALL, THAT),
            closed_form(plain, "IP-VP-CP-IP-VP", possible=294),
        ]
    )
    assert (found.whether_island[learners] != 0).tolist() == [False, False, True, False]


def test_two_islands_show_before_anything_is_heard():
    first = run(corpus=SMALL).trajectories.query("age == 24").iloc[0]
    assert first.whether_island == first.adjunct_island == 0
    assert first.complex_np_island == pytest.approx(math.log10(1210))
    assert first.subject_island == pytest.approx(2 * math.log10(1210))


def test_the_terminal_sums_up_rare_types():
    shown = CliRunner().invoke(app, ["run", "--phenomenon", WH, "--infants", "1"]).stdout
    counts = sorted(round(each) for each in authors.WHOLE_INPUT.values())
    assert f"and {sum(counts[:-8]):,} of 18 rarer types" in " ".join(shown.split())


def test_it_passes_the_checks():
    limited = [f"up-to-{n}+trigrams" for n in range(2, 8)]
    assert childsim.check(PHENOMENON) == [
        "trigrams",
        "main-clauses",
        "no-complementizers",
        *limited,
    ]


def test_households_and_noise_under_both_drivers():
    options = {
        "families": [{"name": "that", "corpus": SMALL}, {"name": "none", "corpus": {"IP": 50}}],
        "settings": {"miss_rate": 0.1, "mistake_rate": 0.2, "smoothing": "uniform(0.1, 1)"},
        "generations": 2,
        "infants": 12,
    }
    compiled, agents = (run(engine=each, **options) for each in ("compiled", "agents"))
    pd.testing.assert_frame_equal(compiled.infants, agents.infants, check_exact=True)
    first = run(**options | {"generations": None}).infants
    assert ((first.whether_island > 0) == (first.family == "that")).all()
    assert first.family.nunique() == 2


def test_an_infant_who_never_catches_that_hears_a_null_complementizer():
    heard = {path.replace("that", "null"): n for path, n in SMALL.items()}
    found = run(corpus=SMALL, settings={"mistake_rate": 1}).means
    assert found["IP-VP-CP_null-IP"].item() == pytest.approx(closed_form(heard, "IP-VP-CP_null-IP"))
    assert found.whether_island.item() == 0


def test_a_grown_speaker_chooses_each_phrase_from_the_two_before_it():
    """IP-VP goes on to another IP a quarter of the time, however deep it already is."""
    corpus = {"IP-VP": 2000, "IP-VP-IP-VP": 1000, "IP-VP-ADJP": 0, "IP-ADJP": 70}
    results = run(corpus=corpus, generations=2, infants=200, settings={"smoothing": 1e-9})
    heard = results.intake.set_index("type").heard
    chances = np.array([1, 1 / 4, 1 / 16])  # deeper paths are not among hers
    spoken = heard[["IP-VP", "IP-VP-IP-VP", "IP-VP-IP-VP-IP-VP"]].tolist()
    assert spoken == pytest.approx(3000 * chances / chances.sum(), rel=0.02)
    assert heard["IP-ADJP"] == pytest.approx(70, rel=0.03)
    assert len(PATHS) == 40  # as the docs say


def test_a_speaker_with_one_cp_picks_its_complementizer_at_random():
    corpus = {"IP-VP": 1000, THAT: 500}
    results = run(corpus=corpus, generations=2, infants=100, learner="no-complementizers")
    heard = results.intake.set_index("type").heard
    assert heard[WHETHER] == pytest.approx(heard[THAT], rel=0.06)
    assert heard[WHETHER] > 50


def by_length(item, heard):
    return math.log10((heard[len(item.phrases)] + 1) / (heard.sum() + 10))


@childsim.rule(score=by_length)
def lengths(event, heard=childsim.Array(10)):
    heard[len(event.phrases)] += 1


def test_a_users_rule_gets_the_interactions_and_can_speak():
    found = run(corpus=SMALL, learner=lengths).means
    assert found.whether_island.item() == 0
    assert found.complex_np_island.item() == pytest.approx(math.log10(9))
    later = run(corpus=SMALL, learner=lengths, generations=2)
    assert later.intake.heard.sum() == pytest.approx(200)


def test_a_sweep_over_how_often_an_island_is_heard(tmp_path):
    vary, out = {WHETHER: [0, 8, 16]}, tmp_path / "out"
    swept = childsim.sweep(phenomenon=WH, corpus=SMALL, vary=vary, infants=2, out=out)
    summary = childsim.rerun(swept).summary
    effects = summary.query("measure == 'whether_island'")["mean"]
    assert np.sign(effects).tolist() == [1, 0, -1]
    (shown,) = view_of(swept).tables(swept)
    assert shown.headers[1:] == ["Learner", *ISLANDS, "Verdict"]
    assert [row[-1] for row in shown.rows] == ["succeeds", "fails", "fails"]


QUESTIONS = {
    "who": "Who/PRON/2/nsubj laughed/VERB/0/root",
    "that": "What/PRON/7/obj do/AUX/4/aux you/PRON/4/nsubj think/VERB/0/root that/SCONJ/7/mark "
    "she/PRON/7/nsubj saw/VERB/4/ccomp",
    "embedded": "I/PRON/2/nsubj know/VERB/0/root what/PRON/5/obj she/PRON/5/nsubj saw/VERB/2/ccomp",
}


@pytest.fixture
def folder(tmp_path):
    for child, said in {"Ann": {"who": 40, "that": 20}, "Bob": {"who": 40, "embedded": 9}}.items():
        lines = []
        for name in Counter(said).elements():
            lines += [f"# child_name = {child}", "# speaker_role = Mother"]
            for number, item in enumerate(QUESTIONS[name].split(), start=1):
                word, tag, head, relation = item.split("/")
                cells = number, word, word.lower(), tag, "_", "_", head, relation, "_", "_"
                lines.append("\t".join(map(str, cells)))
            lines.append("")
        (tmp_path / "talk").mkdir(exist_ok=True)
        (tmp_path / "talk" / f"{child}.conllu").write_text("\n".join(lines) + "\n")
    return tmp_path / "talk"


def test_whether_each_childs_input_teaches_the_islands(folder, tmp_path):
    out = tmp_path / "out"
    command = f"run --phenomenon {WH} --by child --infants 5 --set exposure=600".split()
    shown = CliRunner().invoke(app, [*command, "--corpus", str(folder), "--out", str(out)])
    rows = [line.split() for line in shown.stdout.splitlines()]
    assert ["Ann", "succeeds"] in rows
    assert ["Bob", "unclear"] in rows  # his sample lacks 'that', but is too small to rule it out

    stored = childsim.load(out)
    ann = stored.summary.query("child == 'Ann' and measure == @THAT")["mean"].item()
    assert ann == pytest.approx(closed_form({"IP": 400, THAT: 200}, THAT))
    assert childsim.rerun(stored).summary.equals(stored.summary)
    page = childsim.report(out).read_text(encoding="utf-8")
    assert "for some children, and for the rest it is unclear, under trigrams." in page
    assert page.index("✓ full set of islands") < page.index("? unclear")
    assert (out / "figures" / "islands.pdf").exists()


def test_embedded_questions_can_be_left_out(folder):
    every, main = (
        childsim.count_corpus(folder, phenomenon=WH, questions=each).distribution.counts
        for each in ("all", "main")
    )
    assert (every["IP-VP"], main["IP-VP"], main[THAT]) == (9, 0, 20)


def test_the_plots_show_each_of_sixty_children():
    rows = [(f"Child {n}", *row) for n in range(60) for row in (SMALL | {THAT: n}).items()]
    results = run(corpus=pd.DataFrame(rows, columns=["child", "type", "count"]), by="child")
    figures = childsim.figures(results)
    assert [len(axes.lines) for axes in figures["islands"].axes] == [2 * 61] * 4
    ends = [line.get_ydata()[1] for line in figures["islands"].axes[0].lines[:60]]
    assert ends == pytest.approx([closed_form(SMALL | {THAT: n}, THAT) for n in range(60)])
    names = [label.get_text() for label in figures["conditions"].axes[0].get_yticklabels()]
    assert names == [f"Child {n}" for n in reversed(range(60))]
    assert len(figures["conditions"].axes) == 4


def test_the_page_shows_a_path_and_what_it_changes():
    tab = Tab(SetupMenu(make_scenario(phenomenon=WH, corpus=SMALL, infants=3)), None)
    shown = tab.imagine("ip-vp-cp_whether-ip-vp", "")
    assert "wonder whether" in shown
    assert f'aria-label="{WHETHER}"' in shown
    assert "“IP VP CP_whether”, “VP CP_whether IP”" in shown


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("IP", "Who __ fell?"),
        ("IP-VP-IP-VP-PP", "What did Mummy need to play with __?"),
        ("IP-VP-CP_null-IP-NP-PP", "What did Mummy say a picture of __ laughed?"),
        ("IP-VP-NP-CP_that-IP-VP", "What did Mummy hear the news that Grandma drew __?"),
    ],
)
def test_a_question_is_made_from_its_path(path, words):
    assert question(dependency(path).phrases, Random(0)) == words


def test_any_path_gets_a_question_with_one_gap():
    chance = Random(1)
    for _ in range(2000):
        assert question(chance.choices(PHRASES, k=chance.randint(1, 7)), chance).count("__") == 1
