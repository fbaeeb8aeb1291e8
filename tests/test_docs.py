"""Runs every example in the docs, page by page, in a scratch folder.

A block whose first line is a comment that names a file is saved as that file. Other `sh` and
`python` blocks are run in order; the tutorial's Python in a notebook. A command that serves a page
is started, asked for its page, and stopped as by Ctrl+C. Each line of an `output` block must have
been printed. `NOT_RUN` lists all that is left out.
"""

import inspect
import os
import re
import runpy
import shlex
import shutil
import signal
import subprocess
import sys
import tomllib
import urllib.request
from contextlib import ExitStack, contextmanager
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
RUN = ("sh", "python", "toml", "csv")
NOT_RUN = {
    "installing": r"(pip install|uv pip compile|python -m spacy download) .*",
    "installing on Windows": r"py -m venv .*",
    "these tests": r"scripts/test",
    "a SLURM submission": r".*\bSLURMCluster\(.*",
}
DASK_PORT = "8786"


def read(page):
    return page.read_text("utf-8")


def blocks(page, *languages):
    found = re.findall(r"^ *```(\w*)\n(.*?)^ *```", read(page), re.M | re.S)
    return [(language, text) for language, text in found if language in languages or not languages]


def cannot_run(text):
    return any(re.fullmatch(pattern, text, re.S) for pattern in NOT_RUN.values())


def command_lines(text):
    lines = (shlex.split(line, comments=True) for line in text.replace("\\\n", "").splitlines())
    return [words for words in lines if words]


@contextmanager
def started(words, announces):
    """Gives the address that a server prints once it is ready, and then stops it as Ctrl+C does."""
    with subprocess.Popen(
        [sys.executable, "-m", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"BROWSER": "true"},  # a browser that does nothing
        start_new_session=True,
    ) as server:
        try:
            printed = ""
            while not (found := re.search(announces + r" +(\w+://127.0.0.1:\S+)", printed)):
                assert (line := server.stdout.readline()), printed
                printed += line
            yield found[1]
            server.send_signal(signal.SIGINT)
            printed += server.communicate(timeout=60)[0]
            assert server.returncode == 0, printed
        finally:
            if server.poll() is None:
                os.killpg(server.pid, signal.SIGKILL)


def fetch_page(words):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with started(words, "page is at") as address, direct.open(address, timeout=60) as page:
        assert "<title>childsim" in page.read().decode().lower()


def run_commands(text):
    port = "0"  # the scheduler takes a free port, since another program may have Dask's usual one
    with ExitStack() as background:
        for words in command_lines(text):
            if cannot_run(" ".join(words)):
                continue
            if "dask" in text:
                words = [word.replace(DASK_PORT, port) for word in words]
            match words:
                case ["dask", "scheduler", *_, "&"]:
                    address = background.enter_context(started(words[:-1], "Scheduler at:"))
                    port = address.rpartition(":")[2]
                case ["dask", "worker", *_, "&"]:
                    background.enter_context(started(words[:-1], "Registered to:"))
                case ["childsim", "view", *_]:
                    fetch_page(words)
                case ["childsim", "corpus", "review", *options] if "--summary" not in options:
                    fetch_page(words)
                case ["childsim", *arguments]:  # in this process, since starting Python is slow
                    assert not app(arguments, standalone_mode=False, prog_name="childsim"), words
                case _:
                    pytest.fail(f"{words[0]}: other programs differ between users' systems")


def install_here(pyproject):
    """Lists a package's entry points where Python looks for them, as pip would."""
    project = tomllib.loads(pyproject)["project"]
    info = Path("example-1.dist-info")
    info.mkdir()
    (info / "METADATA").write_text("Name: example\nVersion: 1\n")
    with (info / "entry_points.txt").open("w") as file:
        for group, points in project["entry-points"].items():
            print(f"[{group}]", *(f"{k} = {v}" for k, v in points.items()), sep="\n", file=file)


def cells(page):
    for language, text in blocks(page, *RUN):
        if text.startswith("# pyproject.toml\n"):
            yield f"install_here({text!r})"
        elif named := re.match(r"# ([\w-]+\.(?:py|toml|csv))\n", text):
            yield f"__import__('pathlib').Path({named[1]!r}).write_text({text!r}, 'utf-8')"
        elif language == "sh":  # not again in a worker that imports the script
            yield f"if __name__ == '__main__': run_commands({text!r})"
        else:
            assert language == "python", f"{page.name}: a {language} block names no file"
            yield f"compile({text!r}, 'example', 'exec')" if cannot_run(text) else text


def run_script(sources, folder):
    (folder / "examples.py").write_text("\n".join(sources), "utf-8")
    try:
        helpers = {"run_commands": run_commands, "install_here": install_here}
        runpy.run_path(str(folder / "examples.py"), helpers, "__main__")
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
    if not any("childsim examples" in text for _, text in blocks(page, "sh")):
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


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_no_example_hides_in_a_block_that_is_not_run(page):
    for language, text in blocks(page):
        if language == "text":  # a diagram or equations
            assert not re.search(r"childsim|import |--\w|scripts/|^\[", text, re.M), text
        elif language not in (*RUN, "output") or page not in PAGES:
            assert cannot_run(text), text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_commands_named_in_sentences_exist_and_have_those_options(page):
    known = dict(commands())
    for line in re.findall(r"(?<!`)`childsim\s([a-z][^`]*)`", read(page)):
        words = line.split()
        command = known[words[0] if words[0] in known else " ".join(words[:2])]
        options = {option for each in command.params for option in each.opts}
        if not command.context_settings.get("ignore_unknown_options"):
            assert {word for word in words if word.startswith("--")} <= options, line


def test_the_reference_has_every_public_name_command_option_and_key():
    names = [f"childsim.{name}" for name in [*childsim.__all__, "list"]]
    keys = [key for key in childsim.Scenario.model_fields if key != "code"]  # not a file's key
    lines = [f"childsim {name}" for name, _ in commands()]
    options = {o for _, c in commands() for p in c.params for o in p.opts if o.startswith("--")}
    given = set(re.findall(r"`((?:childsim corpus |childsim )?[\w.-]+)", read(REFERENCE)))
    assert [each for each in [*names, *keys, *lines, *sorted(options)] if each not in given] == []


def test_the_reference_gives_real_parameters():
    calls = re.findall(r"`childsim\.([A-Z]\w+)\(([^`]*)\)`", read(REFERENCE))
    assert calls
    for name, listed in calls:
        made = getattr(childsim, name)
        parameters = getattr(made, "model_fields", None) or inspect.signature(made).parameters
        assert set(re.findall(r"[a-z_]+", listed)) <= set(parameters), name


def test_the_files_that_the_pages_name_exist():
    folders = ("childsim", "corpora", "scripts", "tests", ".ci")
    paths = [
        f"/{path.relative_to(ROOT).as_posix()}" for f in folders for path in (ROOT / f).rglob("*")
    ]
    paths += [f"/{folder}" for folder in folders]
    named = re.findall(r"`([\w./-]+(?:/|\.py|\.csv))`", read(ROOT / "docs" / "architecture.md"))
    for page in PAGES:
        named += re.findall(r"`((?:scripts|tests|corpora)/[\w./-]+)", read(page))
    assert [x for x in named if not any(p.endswith("/" + x.rstrip("/")) for p in paths)] == []


def test_the_pages_that_the_code_names_exist():
    sources = "".join(map(read, (ROOT / "childsim").rglob("*.py")))
    assert [x for x in re.findall(r"docs/[\w/-]+\.md", sources) if not (ROOT / x).exists()] == []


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
