"""The Mesa model and its agents."""

import warnings
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

# Importing Mesa in a notebook warns about a progress bar that childsim never uses.
warnings.filterwarnings("ignore", "IProgress not found")

import mesa  # noqa: E402


class _Counters(WeakKeyDictionary):
    def __getitem__(self, model: Any) -> Any:
        return self.setdefault(model, count(len(model.agents) + 1))


# Mesa 3.3 numbers agents from a table that would keep every model alive. Later ones ignore this.
mesa.Agent._ids = _Counters(vars(mesa.Agent).get("_ids", {}))
