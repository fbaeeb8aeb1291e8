"""An item of %mor, such as "n|dog-PL" or "noun|dog-Plur", in Universal Dependencies' terms."""

import re

from childsim.corpus.english.lexicon import words

UD_TAGS = words("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
# MOR's categories. A subcategory that isn't listed goes with its category.
_MOR_TAGS = {
    "n": "NOUN",
    "n:prop": "PROPN",
    "n:gerund": "VERB",  # nearly always a progressive
    "v": "VERB",
    "v:cop": "AUX",
    "v:aux": "AUX",
    "part": "VERB",  # a participle
    "cop": "AUX",
    "mod": "AUX",
    "pro": "PRON",
    "rel": "PRON",
    "wh": "PRON",
    "det:poss": "PRON",
    "det:num": "NUM",
    "qn": "DET",
    "prep": "ADP",
    "ptl": "ADP",
    "post": "ADV",
    "inf": "PART",
    "neg": "PART",
    "poss": "PART",
    "coord": "CCONJ",
    "conj:coo": "CCONJ",
    "conj": "SCONJ",
    "comp": "SCONJ",
    "co": "INTJ",
    "int": "INTJ",
    "on": "INTJ",
}
_PARTICLES = {"to", "not", "s", "'s", "'", "na", "ta", "n't"}  # what part| means in the UD family
_SUFFIX_FEATURES = {
    "PL": "Number=Plur",
    "SG": "Number=Sing",
    "PRES": "Tense=Pres VerbForm=Fin",
    "PAST": "Tense=Past VerbForm=Fin",
    "PRET": "Tense=Past VerbForm=Fin",
    "FUT": "Tense=Fut VerbForm=Fin",
    "COND": "Mood=Cnd VerbForm=Fin",
    "IMP": "Mood=Imp VerbForm=Fin",
    "INF": "VerbForm=Inf",
    "PASTP": "Tense=Past VerbForm=Part",
    "PERF": "Tense=Past VerbForm=Part",
    "PRESP": "Tense=Pres VerbForm=Part",
    "PROG": "Tense=Pres VerbForm=Part",
    "13S": "Number=Sing",
    "CP": "Degree=Cmp",
    "SP": "Degree=Sup",
    "M": "Gender=Masc",
    "F": "Gender=Fem",
}
_CATEGORY_FEATURES = {
    "sub": "PronType=Prs Case=Nom",
    "obj": "PronType=Prs Case=Acc",
    "per": "PronType=Prs",
    "poss": "PronType=Prs Poss=Yes",
    "refl": "PronType=Prs Reflex=Yes",
    "dem": "PronType=Dem",
    "wh": "PronType=Int",
    "rel": "PronType=Rel",
    "indef": "PronType=Ind",
    "art": "PronType=Art",
    "num": "NumType=Card",
    "neg": "Polarity=Neg",
    "mod": "VerbForm=Fin",
    "pt": "Number=Plur",
}
# The newer tier gives features' values without their names. Where two features share a value, it
# goes to the first that is still free: "Ind-Imp" is the indicative mood and the imperfect tense.
_VALUES = {
    "VerbForm": "Fin Inf Part Ger Conv",
    "Mood": "Ind Imp Sub Cnd Pot",
    "Tense": "Pres Past Fut Imp Pqp",
    "Aspect": "Perf Imp Prog Hab",
    "Voice": "Act Pass Mid",
    "Definite": "Def Ind",
    "PronType": "Prs Dem Int Rel Int,Rel Dem,Rel Art Neg Tot Rcp Ind",
    "Case": "Nom Acc Dat Gen Ins Loc Voc Abl Erg Abs Par",
    "Gender": "Masc Fem Neut Com",
    "Number": "Sing Plur Dual Ptan",
    "Degree": "Pos Cmp Sup",
}
_OF_VERBS = ("VerbForm", "Mood", "Tense", "Aspect", "Voice")
_PERSON = re.compile(r"(?P<number>[SP])(?P<person>[123])?|(?P<first>[123])(?P<then>[SPsp])")
_CAPITALISED_NOUNS = ("deu", "ltz", "gsw", "bar", "nds")  # languages


def tag_of(item: str, written: str, language: str) -> str:
    """`written` is the word as the main tier has it."""
    category, _, rest = item.partition("|")
    category = category.rpartition("#")[2].lower()
    stem = re.split("[-&]", rest)[0]
    if category == "part" and (
        stem.lower() in _PARTICLES or not (language == "eng" or "-" in rest or "&" in rest)
    ):
        return "PART"
    if category == "adj" and "&dn-POSS" in rest:  # how MOR came to write "Mommy's" and "one's"
        return "PRON" if stem == "one" else "PROPN" if stem[:1].isupper() else "NOUN"
    # Since 2025 a name is noun|Name. CHAT capitalises nothing but names.
    if category in ("noun", "n") and is_name(stem, language):
        return "PROPN"
    if category == "noun" and is_name(written, language):
        return "PROPN"
    if category in ("cop", "v:cop") and language == "eng" and stem != "be":
        return "VERB"  # "look", "get", "seem"
    levels = category.split(":")
    tag = _MOR_TAGS.get(":".join(levels[:2])) or _MOR_TAGS.get(levels[0], levels[0].upper())
    return tag if tag in UD_TAGS else "X"


def is_name(noun: str, language: str) -> bool:
    return noun[:1].isupper() and not noun.isupper() and language not in _CAPITALISED_NOUNS


def is_plural(item: str, tag: str) -> bool | None:
    if re.search(r"^n:pt\||[-&](PL|Plur|Ptan)\b", item):
        return True
    return False if tag in ("NOUN", "PROPN") else None


def lemma_of(item: str) -> str:
    """Of "un#v|tie-PAST" it is "untie", and of "n|+n|fire+n|truck" it is "fire+truck"."""
    category, _, rest = item.partition("|")
    stems = [re.split("[-&]", part.rpartition("|")[2])[0] for part in rest.strip("+").split("+")]
    return "".join(category.split("#")[:-1]) + "+".join(stems).replace("–", "-")


def features_of(item: str, tag: str) -> dict[str, str]:
    category, suffixes = item.partition("|")[0], re.split("[-&]", item.rpartition("|")[2])[1:]
    features: dict[str, str] = {}
    if category != "poss":  # which is the 's, and no pronoun
        for level in category.replace("pro:int", "wh").split(":"):
            features |= named(_CATEGORY_FEATURES.get(level, ""))
    for suffix in suffixes:
        if person := _PERSON.fullmatch(suffix):
            features |= _person(person, tag, features)
        elif name := _feature_with(suffix, tag, features):
            features[name] = suffix
        else:
            features |= named(_SUFFIX_FEATURES.get(suffix.upper(), ""))
    if tag in ("VERB", "AUX") and "Person" in features and "VerbForm" not in features:
        features = named("Tense=Pres VerbForm=Fin") | features
    if tag in ("NOUN", "PROPN"):
        features.setdefault("Number", "Sing")
    if features.get("PronType") != "Art":
        features.pop("Definite", None)  # the tier writes Def on every determiner
    return features


def named(features: str) -> dict[str, str]:
    return dict(feature.split("=") for feature in features.split())


def _feature_with(value: str, tag: str, taken: dict[str, str]) -> str:
    for name, values in _VALUES.items():
        fits = tag in ("VERB", "AUX") if name in _OF_VERBS else name != "Definite" or tag == "DET"
        if fits and name not in taken and value in values.split():
            return name
    return ""


def _person(found: re.Match[str], tag: str, features: dict[str, str]) -> dict[str, str]:
    """The tier writes S1 where it has nothing to say, as on every adjective."""
    number, person = found["number"] or found["then"], found["person"] or found["first"]
    agrees = tag in ("VERB", "AUX") or features.get("PronType") == "Prs"
    if found[0] == "S" or (found[0] == "S1" and not agrees):
        return {}
    given = {"Number": "Sing" if number.upper() == "S" else "Plur"}
    return given | {"Person": person} if person and agrees else given
