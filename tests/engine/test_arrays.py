"""Rules that keep arrays and look inside events, and corpora that bring their own types."""

import math
import pickle
from collections import Counter
from typing import NamedTuple

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import childsim
from childsim.engine.compiled.large_urn import LargeUrn
from childsim.engine.compiled.urn import Urn
from childsim.engine.streams import stream


class Scene(NamedTuple):
    words: tuple[str, ...]
    objects: tuple[str, ...]


def belief(item, strength, *_):
    return strength[item.words[0], item.objects[0]] / strength[item.words[0]].sum()


def totals(strength, recent, seen):
    return {"total": strength.sum(), "recent": recent[0], "seen": seen}


BLANK = np.zeros(2)


@childsim.rule(score=belief, measures=totals)
def associate(
    event,
    strength=childsim.Array("words", "objects", start=0.5),
    recent=BLANK,
    seen=0,
    *,
    rate=1.0,
    luck,
):
    for word in event.words:
        row, best = strength[word], None
        for thing in event.objects:
            strength[word, thing] += rate
            if best is None or row[thing] > row[best]:
                best = thing
        if best and word != "the":
            recent[-2] = 0.5 * recent[0] + luck * row[best] / sum(row)
    if "w7" in event.words:
        recent[0] += math.lgamma(1 + luck)  # which only Python computes
    return seen + 1


def blurred(scene):
    return scene._replace(objects=scene.objects[:1])


WORDS = childsim.Phenomenon(
    name="words",
    event_named=childsim.EventColumns(Scene),
    misperceive=blurred,
    test_items={"ball": Scene(("ball",), ("BALL",)), "unheard": Scene(("yak",), ("DOG",))},
    rules=[associate],
)
FEW = {"the ball | BALL DOG": 6, "ball | BALL": 3, "the dog | DOG BALL": 5, "hello |": 2}
MANY = {f"w{n % 23} ball | O{n % 19} BALL": 1 + n % 2 for n in range(300)}


def run(**options):
    return childsim.run(**{"phenomenon": WORDS, "corpus": FEW, "infants": 3} | options)


def test_counts_and_scores_are_what_the_corpus_implies():
    results = run()
    assert results.means.total.item() == 0.5 * 5 * 2 + 6 * 4 + 3 + 5 * 4
    assert results.means.ball.item() == pytest.approx(9.5 / (9.5 + 6.5))
    assert results.means.unheard.item() == 0.5
    assert set(results.trajectories.query("age == 14").ball) == {0.5}


def short(event):
    return len(event.words) < 2 or event.words[0] > "t"


@pytest.mark.parametrize(
    "options",
    [
        {"corpus": FEW, "learner": childsim.Learner(filter=short, rule="associate")},
        {"corpus": MANY},
        {"corpus": MANY, "sampling": "draw", "settings": {"miss_rate": 0.2, "mistake_rate": 0.3}},
        {
            "families": [{"corpus": MANY, "talk": 0.2}, {"caregivers": [{}, {"corpus": MANY}]}],
            "settings": {"rate": "uniform(0, 2)", "prior_strength": "uniform(1, 2)"},
        },
    ],
)
def test_both_drivers_give_the_same_bits(options):
    compiled, agents = (run(engine=engine, **options) for engine in ("compiled", "agents"))
    assert_frame_equal(compiled.infants, agents.infants, check_exact=True)
    assert_frame_equal(compiled.trajectories, agents.trajectories, check_exact=True)
    assert compiled.infants.seen.tolist() == compiled.infants.taken_in.tolist()
    assert compiled.infants.recent.nunique() == 3


def test_stepping_pickling_and_fast_forwarding_mix():
    model = childsim.Model(phenomenon=WORDS, corpus=MANY, infants=3)
    model.fast_forward(100)
    model.step()
    infant = model.infant("associate")
    assert infant.beliefs["total"] == infant.measures(infant.before)["total"] + 4
    infant.state = pickle.loads(pickle.dumps(infant.state))
    model.fast_forward()
    assert model.beliefs().recent.tolist() == run(corpus=MANY).infants.recent.tolist()


def test_a_population_does_not_depend_on_the_corpora_beside_it():
    corpora = [{"name": "few", "counts": FEW}, {"name": "many", "counts": MANY}]
    beside = run(corpus=corpora).infants.query("corpus == 'few'")
    assert beside.recent.tolist() == run().infants.recent.tolist()


def test_a_table_of_events_can_be_replayed_in_order(tmp_path):
    table = tmp_path / "scenes.csv"
    table.write_text("Words;Objects\nthe dog;DOG\nball;BALL DOG\nthe dog;DOG\n")
    model = childsim.Model(phenomenon=WORDS, corpus=table, sampling="as-heard", infants=1)
    heard = [model.step() or model.infant("associate").event.objects for _ in range(3)]
    assert heard == [("DOG",), ("BALL", "DOG"), ("DOG",)]


def test_a_sample_of_many_types_has_an_interval():
    sample = {"counts": MANY, "utterances": 1000}
    row = run(corpus=sample, settings={"exposure": 1000}).summary.query("measure == 'seen'")
    assert row["mean"].item() == 450
    assert row.ci_low.item() < 450 - 1.9 * 450**0.5
    assert row.ci_high.item() > 450 + 1.9 * 450**0.5


def test_a_file_may_have_a_column_for_each_field(tmp_path):
    (tmp_path / "rows.csv").write_text("Words;Objects\nthe ball;BALL\nthe  ball;BALL\nball;DOG\n")
    (tmp_path / "counts.csv").write_text("count,words,objects\n2,the ball,BALL\n1,ball,DOG\n")
    for name in ("rows.csv", "counts.csv"):
        results = run(corpus=tmp_path / name, out=tmp_path / name[:-4])
        assert results.means.ball.item() == 2.5 / 4
    assert childsim.load(tmp_path / "rows").means.ball.item() == 2.5 / 4
    childsim.rerun(tmp_path / "rows")


@pytest.mark.parametrize("replace", [False, True])
def test_the_large_urn_deals_what_the_small_one_does(replace):
    counts = np.random.default_rng(1).integers(0, 5, (37, 600))
    urns = [urn(stream(1, "test", np.arange(600)), replace=replace) for urn in (Urn, LargeUrn)]
    dealt = [[], []]
    for urn, own in zip(urns, dealt, strict=True):
        urn.fill(counts)
        for due in (np.full(600, 20), counts.sum(axis=0) - 20):
            labels = urn.deal(due).labels
            own += [labels[n // 512, : due[n], n % 512].tolist() for n in range(600)]
    assert dealt[0] == dealt[1]
    if not replace:
        assert Counter(dealt[1][0] + dealt[1][600]) == +Counter(dict(enumerate(counts[:, 0])))


def test_a_rule_reads_each_wording_of_a_type_as_it_was_perceived():
    def nouns(event, named=childsim.Array("noun"), p_seen=0.0):
        named[event.noun] += len(event.scene) + event.negated
        for thing in event.scene:
            named[-1] += 0.01 * (thing.colour == event.modifier)
        return event.property_in_view

    rule = childsim.rule(nouns, measures=lambda named, p: {"cup": named["cup"], "last": named[5]})
    corpus = {"dir_unamb": 20, "dir_syn_amb": 30, "dir_ref_syn_amb": 20}
    settings = {"mistake_rate": 0.3, "slip_rate": 0.2, "miss_rate": 0.1}
    compiled, agents = (
        childsim.run(learner=rule, corpus=corpus, settings=settings, infants=9, engine=e).infants
        for e in ("compiled", "agents")
    )
    assert_frame_equal(compiled, agents, check_exact=True)
    assert compiled.cup.nunique() > 3


def overruns(event, counts=childsim.Array(4), seen=0, *, how=0):
    if how == 0:
        counts[int(seen)] += len(event.words)
    if how == 1:
        counts[-1 - int(seen)] += 1
    if how == 2 and seen > 3:
        counts[event.words[0]] += 1
    if how == 3 and seen > 3:
        counts[event.words[2] == "ball"] += 1
    return seen + 1


@pytest.mark.parametrize("engine", ["compiled", "agents"])
@pytest.mark.parametrize("how", range(4))
def test_an_index_out_of_range_names_its_line(how, engine):
    def labelled(event, counts=childsim.Array(["a", "b", "c", "d"]), seen=0, *, how=0):
        return overruns(event, counts, seen, how=how)

    rule = childsim.rule(labelled, measures=lambda counts, seen: {"seen": seen})
    line = overruns.__code__.co_firstlineno + 2 + 2 * how
    with pytest.raises(childsim.InputError, match=f"test_arrays.py, line {line}: IndexError"):
        run(learner=rule, engine=engine, settings={"how": how})


def rebinds(event, counts=childsim.Array(2)):
    counts = counts + len(event.words)


def returns(event, counts=childsim.Array(2)):
    return counts * len(event.words)


def swaps_axes(event, counts=childsim.Array("words", "objects")):
    counts[event.objects[0], event.words[0]] += 1


def enormous(event, counts=childsim.Array("words", 10**9)):
    counts[event.words[0], 0] += 1


def misspelt(event, counts=childsim.Array("wrods")):
    counts[event.words[0]] += 1


def whole_array(event, counts=childsim.Array(2)):
    counts[0] = counts.mean() + len(event.words)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (rebinds, r"line \d+: this makes a new counts"),
        (returns, "change its arrays in place, and return nothing"),
        (swaps_axes, "axis 1 of the array has no 'BALL'"),
        (enormous, "5 by 1,000,000,000, and the limit is"),
        (misspelt, "did you mean 'words'"),
        (whole_array, f"line {whole_array.__code__.co_firstlineno + 1}.*--engine agents"),
    ],
)
def test_slips_get_a_clear_error(slip, message):
    with pytest.raises(childsim.InputError, match=message):
        run(learner=childsim.rule(slip, measures=lambda counts: {"total": counts.sum()}))


def test_a_measure_takes_the_parts_of_the_state_that_it_names():
    @childsim.rule(measures=lambda seen, cells: {"seen": seen, "first": cells[0]})
    def tally(kind, cells=childsim.Array(2), idle=7.0, seen=0.0):  # noqa: B008
        cells[0] += 2
        return idle, seen + 1

    found = childsim.run(learner=tally, corpus={"dir_unamb": 3}, infants=2, engine="agents")
    assert found.means.to_dict("records") == [{"seen": 3, "first": 6}]


def test_a_table_of_events_as_people_save_it(tmp_path):
    def heard(text, **options):
        (table := tmp_path / "scenes.csv").write_text(text, encoding="utf-8")
        return childsim.run(phenomenon=WORDS, corpus=table, infants=2, engine="agents", **options)

    found = heard("words,objects,Freq,who\ncaf\u00e9,DOG,2,a\ncafe\u0301,DOG,3,b\n")
    assert found.intake.heard.max() == 5 and "not used: who." in " ".join(found.notes)
    with pytest.raises(childsim.InputError, match="line 3: 'Total' seems to sum up"):
        heard("words,objects,count\nball,BALL,2\nTotal,,2\n")
    dated = heard("words,objects,Age (months)\nball,BALL,30\ndog,DOG,33\n", sampling="as-heard")
    assert dated.period == (30, 34)
