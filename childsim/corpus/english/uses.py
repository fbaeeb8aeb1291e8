"""What is usually done with what: a wheel is spun, a door opened and an apple eaten."""

from collections import defaultdict

from childsim.corpus.english import lexicon
from childsim.corpus.english.lexicon import with_plurals

_DRINKS = lexicon.words("milk juice water coffee tea soup cocoa lemonade soda medicine")
_MEALS = lexicon.words("""
    soup cereal oatmeal cheese butter bread toast jam jelly rice macaroni spaghetti meat bacon food
    fruit corn celery lettuce cream yogurt pudding applesauce popcorn lunch breakfast dinner supper
""")
_BALLS = with_plurals("ball balloon marble football baseball basketball frisbee")
_USES = {
    "eat ate eaten chew swallow taste cook bake peel slice": lexicon.FOODS | _MEALS,
    "drink drank sip pour spill": _DRINKS,
    "fill empty dump pour spill": lexicon.CONTAINERS,
    "open close shut lock unlock": lexicon.CONTAINERS
    | with_plurals("door window lid gate drawer cupboard book mouth eye umbrella"),
    "wear wore zip unzip tie untie": lexicon.CLOTHES | with_plurals("zipper lace knot"),
    "drive drove ride rode steer park push crash": lexicon.VEHICLES,
    "fly flew": with_plurals("airplane plane jet helicopter rocket kite bird bee butterfly"),
    "throw threw catch caught kick bounce roll toss": _BALLS,
    "spin spun twirl twist": with_plurals("wheel tire propeller knob dial top"),
    "press push": with_plurals("button switch key lever pedal"),
    "ring rang": with_plurals("bell phone telephone"),
    "shake bang beat strum": lexicon.INSTRUMENTS,
    "blow blew pop": with_plurals("bubble balloon whistle horn candle"),
    "read": with_plurals("book story letter word page paper card magazine newspaper sign"),
    "sing sang hum": with_plurals("song tune rhyme"),
    "hear": lexicon.SOUNDS | with_plurals("noise sound music song voice"),
    "build built stack": with_plurals("block tower house castle bridge"),
    "hug kiss pet feed fed cuddle tickle": lexicon.CREATURES,
    "hurt": lexicon.PARTS,
}


def _by_verb_form() -> dict[str, frozenset[str]]:
    """Spellings that aren't words do no harm."""
    found: dict[str, frozenset[str]] = defaultdict(frozenset)
    for verbs, nouns in _USES.items():
        for verb in verbs.split():
            stems = (verb.removesuffix("e"), verb + verb[-1])
            for form in (*with_plurals(verb), *(s + end for s in stems for end in ("ed", "ing"))):
                found[form] |= nouns
    return dict(found)


SUITED = _by_verb_form()  # for each form of a verb, the nouns that suit it
