"""What users say about children that the files don't: by a pattern on the path, or in a table."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from fnmatch import translate
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from childsim.corpus.readers import SUFFIXES
from childsim.corpus.readers.transcript import UNKNOWN, Child
from childsim.errors import InputError
from childsim.tables import MISSING, find_table, plain_name

Facts = dict[str, str]  # by column
OWN_COLUMNS = ("corpus", "child", "sex", "group", "social_class")  # in the order of Child's fields
_MOST_WILDCARDS = 6  # matching slows with each
_COLUMN = re.compile(r"\{[^{}/\\]+\}")
_SAME_COLUMN = {
    "corpus_name": "corpus",
    "name": "child",
    "child_name": "child",
    "target_child_name": "child",
    "gender": "sex",
    "target_child_sex": "sex",
    "class": "social_class",
    "ses": "social_class",
    "filename": "file",
    "file_name": "file",
    "path": "file",
}
# Results have columns of these names already.
_TAKEN = (
    "age age_months speaker code role type count estimate low high utterances recording line text "
    "language learner measure mean"
)


def column_named(text: str) -> str:
    name = _SAME_COLUMN.get(plain_name(text), plain_name(text))
    return f"child_{name}" if name in _TAKEN.split() else name


def facts_of(child: Child) -> Facts:
    return dict(zip(OWN_COLUMNS, child[:5], strict=True)) | dict(child.columns)


def with_facts(child: Child, facts: Mapping[str, str]) -> Child:
    merged = facts_of(child) | dict(facts)
    corpus, name, sex, group, social_class = (merged.pop(column) for column in OWN_COLUMNS)
    sex = {"f": "female", "m": "male", "unknown": UNKNOWN}.get(sex.lower(), sex.lower())
    child_id = "" if "child" in facts else child.child_id  # the user's names decide who is who
    return Child(corpus, name, sex, group, social_class, tuple(merged.items()), child_id)


def with_id(child: Child) -> str:
    return f"{child.name} (id {child.child_id})"


def one_name_each(children: Collection[Child]) -> dict[Child, Child]:
    """Pip and pip are one child. Namesakes in a corpus are two if childes-db numbers them so."""
    ordered = sorted(children, reverse=True)  # so that capitals win
    corpora = {same_name(each.corpus): each.corpus for each in ordered}
    keys = {each: (same_name(each.corpus), same_name(each.name)) for each in ordered}
    names = {key: each.name for each, key in keys.items()}
    numbered = {(key, each.child_id) for each, key in keys.items() if each.child_id}
    namesakes = Counter(key for key, _ in numbered)
    found = {}
    for each, key in keys.items():
        child = each._replace(corpus=corpora[key[0]], name=names[key])
        is_unclear = child.child_id and (namesakes[key] > 1 or child.name == UNKNOWN)
        found[each] = child._replace(name=with_id(child), child_id="") if is_unclear else child
    return found


def same_name(text: str) -> str:
    """Spreadsheets turn 01 into 1, and people vary in case."""
    return (text.lstrip("0") or "0") if text.isdigit() else plain_name(text)


class PathPattern(NamedTuple):
    """Such as "{corpus}/{child}[0-9]*.cha", which is matched against the end of a path."""

    columns: tuple[str, ...]
    parts: tuple[str, ...]  # a regular expression for each folder, and for the file

    @classmethod
    def parse(cls, pattern: str) -> "PathPattern":
        columns = tuple(column_named(name[1:-1]) for name in _COLUMN.findall(pattern))
        if not columns or len(set(columns)) < len(columns) or "file" in columns:
            raise InputError(
                f"path pattern {pattern!r}: name each column once, in braces, as in "
                "'{child}/*.cha'"
            )
        parts = [part for part in re.split(r"[/\\]", pattern.strip()) if part not in ("", ".")]
        if max(part.count("*") + part.count("{") for part in parts) > _MOST_WILDCARDS:
            raise InputError(f"path pattern {pattern!r}: use fewer * and {{}} in one name")
        return cls(columns, tuple(map(_expression, parts)))

    def facts(self, file: str) -> Facts | None:
        """None where the path doesn't fit."""
        names = PurePosixPath(file.replace("\\", "/")).parts[-len(self.parts) :]
        found = [
            re.fullmatch(*pair, re.IGNORECASE) for pair in zip(self.parts, names, strict=False)
        ]
        if len(found) < len(self.parts) or not all(found):
            return None
        values = [value for match in found if match for value in match.groups()]
        return dict(zip(self.columns, values, strict=True))


def _expression(part: str) -> str:
    def piece(text: str) -> str:
        if _COLUMN.fullmatch(text):
            return "(.+?)"
        return ".*" if text == "*" else translate(text)[:-2]  # less its anchor at the end

    return "".join(piece(text) for text in re.split(rf"({_COLUMN.pattern}|\*)", part) if text)


class ChildTable(NamedTuple):
    """Has a row for each file or folder, or else for each child."""

    columns: tuple[str, ...]
    by_file: bool
    rows: dict[tuple[str, ...], Facts]

    @classmethod
    def read(cls, path: Path) -> "ChildTable":
        keys = ("file", "child")
        names = [*keys, *(other for other, name in _SAME_COLUMN.items() if name in keys)]
        tables = (find_table(path, [name]) for name in names)
        lines = next((table for table in tables if table is not None), None)
        if lines is None:
            raise InputError(f"{path}: a table of children needs a column named child, or file")
        rows: dict[tuple[str, ...], Facts] = {}
        columns: dict[str, None] = {}
        by_file = False
        for line, cells in lines:
            facts = {
                column_named(name): "" if text in MISSING else text for name, text in cells.items()
            }
            by_file = "file" in facts
            if by_file:
                key = _path_parts(facts.pop("file"))
            else:
                key = (same_name(facts.pop("corpus", "")), same_name(facts.pop("child")))
            facts = {name: text for name, text in facts.items() if text}
            if not key or not key[-1]:
                continue  # a note, or a total
            if rows.setdefault(key, facts) != facts:
                hint = "add the folder to its name" if by_file else "add a column named corpus"
                raise InputError(
                    f"{path}, line {line}: an earlier row says something else about "
                    f"{'/'.join(filter(None, key))}; if they are different, {hint}"
                )
            columns |= dict.fromkeys(facts)
        return cls(tuple(columns), by_file, rows)

    def facts(self, file: str, child: Child) -> Facts | None:
        """From the row that fits most closely. None where there is none."""
        keys: list[tuple[str, ...]]
        if self.by_file:
            parts = _path_parts(file)
            keys = [parts[start:end] for end in range(len(parts), 0, -1) for start in range(end)]
        else:
            names, corpora = (with_id(child), child.name), (child.corpus, "")
            keys = [(same_name(corpus), same_name(name)) for name in names for corpus in corpora]
        return next((self.rows[key] for key in keys if key in self.rows), None)


def _path_parts(file: str) -> tuple[str, ...]:
    parts = map(PurePosixPath, PurePosixPath(file.replace("\\", "/")).parts)
    suffixes = (*SUFFIXES, ".zip")
    return tuple(same_name(p.stem if p.suffix.lower() in suffixes else str(p)) for p in parts)
