"""The types of event in the input for anaphoric *one*, under both papers' names."""

from childsim.errors import unknown
from childsim.learning.phenomenon import UNINFORMATIVE
from childsim.tables import plain_name

# The order is part of seeded output.
TYPES = {
    "dir_unamb": "unambiguous: 'a red ball ... not another one', with another ball in view",
    "dir_ref_syn_amb": "type I ambiguous: 'a red ball ... another one', and it is red",
    "dir_syn_amb": "type II ambiguous: 'a ball ... another one'",
    "indir_unamb": "indirect: 'a red ball ... it'",
    "different_property": "different property: 'a red ball ... another one', but it isn't red",
    "unknown_property": "unknown property: 'a red ball ... not another one', with no ball in view",
    "ungrammatical": "ungrammatical: 'you must be need one'",
}

_OTHER_NAMES = {
    "unambiguous": "dir_unamb",
    "notananaphor": UNINFORMATIVE,
    "typei": "dir_ref_syn_amb",
    "type1": "dir_ref_syn_amb",
    "typeii": "dir_syn_amb",
    "type2": "dir_syn_amb",
}
_NAMES = {name.replace("_", ""): name for name in [*TYPES, UNINFORMATIVE]} | _OTHER_NAMES


def type_named(text: str) -> str:
    """Our name for 'Type II ambiguous', 'DirSynAmb', 'dir-syn-amb' and the like."""
    key = plain_name(text).removesuffix("_data").removesuffix("_ambiguous").replace("_", "")
    if key not in _NAMES:
        raise unknown("event type", text, [*TYPES, UNINFORMATIVE])
    return _NAMES[key]
