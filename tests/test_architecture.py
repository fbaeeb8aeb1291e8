"""Imports point one way, as docs/architecture.md lays out."""

import ast
from pathlib import Path

import pytest

import childsim

PARTS = ["corpus", "experiments", "views", "cli"]


@pytest.mark.parametrize("part", PARTS[:-1])
def test_no_part_imports_a_later_one(part):
    imported = {
        name
        for path in (Path(childsim.__file__).parent / part).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom)
        for name in (f"{node.module}.{alias.name}" for alias in node.names)
    }
    later = tuple(f"childsim.{each}" for each in PARTS[PARTS.index(part) + 1 :])
    assert imported
    assert [name for name in imported if name.startswith(later)] == []
