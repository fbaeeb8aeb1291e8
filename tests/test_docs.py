"""Runs every example in the docs, page by page, in a scratch folder.

A block whose first line is a comment that names a file is saved as that file. Other `sh` and
`python` blocks are run in order; the tutorial's Python in a notebook. Each line of an `output`
block must have been printed. Commands in `console` blocks wait for a person, or need a real corpus,
so they are only parsed.
"""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest
import typer

import childsim
from childsim.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE = ROOT / "docs" / "reference.md"
NUMBER = r"\d+(?:[.,]\d+)*%?"


def read(page):
    return page.read_text("utf-8")


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", read(page), re.M | re.S)
    return [(language, text) for language, text in found if language in languages]


def command_lines(text):
    lines = (shlex.split(line, comments=True) for line in text.replace("\\\n", "").splitlines())
    return [words for words in lines if words]


def run_commands(text):
    """In this process, since starting Python takes longer than most examples do."""
    for program, *arguments in command_lines(text):
        assert program == "childsim", "other programs differ between users' systems"
        assert not app(arguments, standalone_mode=False, prog_name="childsim"), arguments


def cells(page):
    for language, text in blocks(page, "sh", "python", "toml", "csv"):
        if named := re.match(r"# ([\w-]+\.(?:py|toml|csv))\n", text):
            yield f"__import__('pathlib').Path({named[1]!r}).write_text({text!r}, 'utf-8')"
        elif language == "sh":
            yield f"run_commands({text!r})"
        else:
            assert language == "python", f"{page.name}: a {language} block names no file"
            yield text


def run_script(sources, folder):
    (folder / "examples.py").write_text("\n".join(sources), "utf-8")
    try:
        runpy.run_path(str(folder / "examples.py"), {"run_commands": run_commands}, "__main__")
    finally:  # another page may have a module of the same name
        for path in folder.glob("*.py"):
            sys.modules.pop(path.stem, None)


def run_notebook(sources, folder):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    nbclient.execute(notebook, cwd=folder, timeout=300)
    shown = {k for cell in notebook.cells for out in cell.outputs for k in out.get("data", {})}
    assert {"text/html", "image/png"} <= shown


@pytest.mark.parametrize("page", [page for page in PAGES if any(cells(page))], ids=lambda p: p.stem)
def test_examples(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    sources, in_notebook = list(cells(page)), []
    if page.stem == "tutorial":
        first = next(i for i, source in enumerate(sources) if source.startswith("import childsim"))
        sources, in_notebook = sources[:first], sources[first:]
    run_script(sources, tmp_path)
    printed = " ".join(capsys.readouterr().out.split())
    for _, text in blocks(page, "output"):
        for line in text.splitlines():
            assert " ".join(line.split()) in printed
    if in_notebook:
        run_notebook(in_notebook, tmp_path)


def commands(group=None, prefix=""):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.stem)
def test_commands_that_wait_for_a_person_are_well_formed(page):
    known = dict(commands())
    for _, text in blocks(page, "console"):
        for program, *words in command_lines(text):
            if program == "childsim":
                length = 1 if words[0] in known else 2
                command = known[" ".join(words[:length])]
                assert command.make_context("childsim", words[length:]).command is command


def test_the_reference_has_every_public_name_command_option_and_key():
    names = [f"childsim.{name}" for name in [*childsim.__all__, "list"]]
    keys = [key for key in childsim.Scenario.model_fields if key != "code"]  # not a file's key
    lines = [f"childsim {name}" for name, _ in commands()]
    options = {o for _, c in commands() for p in c.params for o in p.opts if o.startswith("--")}
    given = set(re.findall(r"`((?:childsim corpus |childsim )?[\w.-]+)", read(REFERENCE)))
    assert [each for each in [*names, *keys, *lines, *sorted(options)] if each not in given] == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / path for path in re.findall(r"\]\(([^)#]+)", read(ROOT / "README.md"))}
    assert [page.name for page in PAGES[1:] if page not in linked] == []


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readmes_figures_are_those_of_the_pages_that_give_their_methods():
    figures = re.findall(r"\*\*([\d.,]+%?)\*\*(?=[^\]]*\]\(([^)#]+))", read(ROOT / "README.md"))
    assert figures
    assert [
        (x, page) for x, page in figures if x not in re.findall(NUMBER, read(ROOT / page))
    ] == []
