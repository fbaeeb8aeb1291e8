"""Imports point one way, and general code knows no phenomenon, as docs/architecture.md lays out."""

import ast
import re
from collections import Counter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import childsim
from childsim import phenomena

PACKAGE = Path(childsim.__file__).parent
PARTS = "learning corpus engine scenario results model experiments views checks cli".split()  # noqa: SIM905
FOLDERS = [each.name for each in (PACKAGE / "phenomena").iterdir() if each.name[0] != "_"]
GENERAL = [
    path
    for path in sorted(PACKAGE.rglob("*.*"))
    if path.suffix in (".py", ".html", ".js", ".css")
    and path.relative_to(PACKAGE).parts[0] not in ("phenomena", "corpora")
]


def imported(source, package):
    """By import statements, relative ones too, and by any text that could be a module's name."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute):
            yield ast.unparse(node)
        elif (
            isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and re.fullmatch(r"\w*\.[\w.:]+", node.value)
        ):
            yield node.value


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports_of(path):
    return set(imported(path.read_bytes(), ".".join(path.relative_to(PACKAGE.parent).parts[:-1])))


def reaches_a_phenomenon(names):
    return [name for name in names if re.search(rf"phenomena\.({'|'.join(FOLDERS)})\b", name)]


@pytest.mark.parametrize("part", PARTS[:-1])
def test_no_part_imports_a_later_one(part):
    own = [p for p in GENERAL if p.suffix == ".py" and part_of(p) == part]
    later = tuple(f"childsim.{each}." for each in PARTS[PARTS.index(part) + 1 :])
    assert own
    assert [(p.name, name) for p in own for name in imports_of(p) if name.startswith(later)] == []


def test_general_code_imports_no_phenomenon():
    found = {p.name: reaches_a_phenomenon(imports_of(p)) for p in GENERAL if p.suffix == ".py"}
    assert {name: names for name, names in found.items() if names} == {}


@pytest.mark.parametrize(
    "source",
    [
        "import childsim.phenomena.declared",
        "from childsim.phenomena import declared",
        "from ..phenomena.declared.rules import bayes",
        "def f():\n    from ..phenomena import anaphoric_one as one",
        "import_module('childsim.phenomena.anaphoric_one')",
        "phenomena.anaphoric_one.PHENOMENON",
    ],
)
def test_every_form_of_import_is_noticed(source):
    assert reaches_a_phenomenon(imported(source, "childsim.views"))


def test_general_code_names_no_phenomenon():
    names = {"anaphoric", "wh[-_]dependenc", r"\.declared\b", "N′", r"0\.587"}
    for name in phenomena.BUILT_IN:
        each = phenomena.find(name)
        own = [
            *each.types,
            *each.learners,
            *each.corpora,
            *each.measures,
            *(r.name for r in each.rules),
        ]
        # Plain words such as "ungrammatical" have other uses, and any rule may report p_adult.
        names |= {rf"\b{re.escape(x)}\b" for x in own if re.search("[-_]", x) and x != "p_adult"}
    pattern = re.compile("|".join(names), re.IGNORECASE)
    found = {str(p.relative_to(PACKAGE)): pattern.findall(p.read_text("utf-8")) for p in GENERAL}
    assert {path: words for path, words in found.items() if words} == {}


def test_no_class_name_is_used_twice():
    trees = (ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py"))
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_wh_dependencies_needs_only_the_public_names():
    """So a user's phenomenon can do as much. The rest are word lists, paths, types and printing."""
    conveniences = (
        r"corpus\.english\.lexicon|files|learning\.rule\.(Numbers|Settings|State)|"
        r"phenomena\.(references|wh_dependencies)|results\.results\.write_csv|"
        r"views\.(terminal|words|report\.methods\.differences)"
    )
    used = {
        f"{node.module}.{alias.name}".removeprefix("childsim.")
        for path in (PACKAGE / "phenomena" / "wh_dependencies").glob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith("childsim")
        for alias in node.names
    }
    assert {x for x in used if not re.match(conveniences, x)} <= set(childsim.__all__)
    assert all(getattr(childsim, name) for name in childsim.__all__)
