"""Runs a file of the user's own rules and filters, when the user names it."""

import sys
import traceback
from pathlib import Path

from childsim.errors import InputError


def run_code(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    sys.path.insert(0, str(path.parent.absolute()))  # as for a script, so it can import its own
    try:
        code = compile(path.read_bytes(), path, "exec")
        exec(code, {"__name__": "childsim_own_code", "__file__": str(path)})
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{path}, line {line}: {cause}") from None
