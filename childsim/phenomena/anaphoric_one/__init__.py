"""English anaphoric *one*, after Pearl & Lidz (2009) and Pearl & Mis (2016)."""

from childsim.files import CORPORA
from childsim.learning.phenomenon import BuiltInCorpus, Phenomenon
from childsim.phenomena import lazily
from childsim.phenomena.anaphoric_one import events, filters, learners, measures, speech, types
from childsim.phenomena.anaphoric_one.rules.pearl_mis import S

RECALLED = (
    "These counts were recalled, not read from Pearl & Mis's paper. The evidence for them is "
    "that, with our rule, they reproduce its supplement's table 2."
)

PHENOMENON = Phenomenon(
    name="anaphoric-one",
    title="anaphoric ‘one’",
    ages=(14.0, 18.0),
    exposure=278_000.0,
    types=types.TYPES,
    spelling=types.type_named,
    events=events.repertoire(),
    classify=events.classify,
    misperceive=events.misperceive,
    filters=filters.FILTERS,
    rules=learners.RULES,
    learners=learners.LEARNERS,
    default_learners=learners.DEFAULT_LEARNERS,
    measures=measures.MEASURES,
    success="p_adult>0.8",
    corpora={
        "pearl-mis-2016": BuiltInCorpus(
            CORPORA / "pearl-mis-2016.csv",
            "an infant's whole input, estimated from speech to Eve (Pearl & Mis 2016)",
            (RECALLED,),
        ),
        "pearl-lidz-2009": BuiltInCorpus(
            CORPORA / "pearl-lidz-2009.csv",
            "an infant's whole input at 14-18 months (Pearl & Lidz 2009, table 2)",
        ),
        "lwf-2003": BuiltInCorpus(
            CORPORA / "lwf-2003.csv",
            "a sample of speech to Adam and Nina (Pearl & Lidz 2009, table 1)",
        ),
    },
    speak=speech.speak,
    settings=[speech.SLIP_RATE],
    generation_settings=[S],
    grammar=speech.grammar,
    coder=lazily(f"{__name__}.coder.pronoun_coder:PronounCoder"),
    page=lazily(f"{__name__}.page:OneExplainer"),
    report=lazily(f"{__name__}.report:OneReporting"),
    replicate=lazily(f"{__name__}.replication:recompute"),
)
