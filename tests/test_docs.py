"""Runs every example in the docs, page by page, in a scratch folder.

A block whose first line is a comment that names a file is saved as that file. Other `sh` and
`python` blocks are run in order; the tutorial's in a notebook.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def cells(page):
    for language, text in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
        if named := re.match(r"# ([\w-]+\.(?:py|toml|csv))\n", text):
            yield f"__import__('pathlib').Path({named[1]!r}).write_text({text!r})"
        elif language == "sh":
            yield f"__import__('subprocess').run(['bash', '-ec', {text!r}], check=True)"
        elif language == "python":
            yield text


@pytest.mark.parametrize("page", [page for page in PAGES if any(cells(page))], ids=lambda p: p.stem)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if page.stem == "tutorial":
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells(page))))
        nbclient.execute(notebook, cwd=tmp_path, timeout=300)
        shown = [
            kind for cell in notebook.cells for out in cell.outputs for kind in out.get("data", {})
        ]
        assert {"text/html", "image/png"} <= set(shown)
    else:
        (tmp_path / "examples.py").write_text("\n".join(cells(page)))
        done = subprocess.run([sys.executable, "examples.py"], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
