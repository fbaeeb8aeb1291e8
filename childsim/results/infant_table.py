"""Each infant's results, written as Parquet while they come. Large ones go to a temporary file."""

import tempfile
from collections.abc import Mapping, Sequence
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from childsim.engine.cohort import differences, one_of_each
from childsim.engine.plan import Plan
from childsim.errors import InputError

IN_MEMORY = 64 * 2**20  # bytes
ROW_GROUP = 128 * 1024


class _ClosedWhenDropped(tempfile.SpooledTemporaryFile):
    def __del__(self) -> None:
        self.close()


class InfantTable:
    def __init__(self, plans: Sequence[Plan]) -> None:
        self.schema, self.waiting = _schema(plans), list[pa.RecordBatch]()
        self.file = _ClosedWhenDropped(IN_MEMORY)
        repeating = [field.name for field in self.schema if field.type != pa.float64()]
        self.writer = pq.ParquetWriter(
            self.file, self.schema, use_dictionary=repeating, write_page_checksum=True
        )

    def add(self, plan: Plan, columns: Mapping[str, Any]) -> None:
        size, names = len(columns["infant"]), plan.columns
        arrays = [
            pa.array(columns[field.name], field.type, from_pandas=True)
            if field.name in columns
            else pa.repeat(pa.scalar(names.get(field.name), field.type), size)
            for field in self.schema
        ]
        self.waiting.append(pa.record_batch(arrays, self.schema))
        if sum(map(len, self.waiting)) >= ROW_GROUP:
            self._write()

    def finish(self) -> IO[bytes]:
        self._write(last=True)
        return self.file

    def _write(self, *, last: bool = False) -> None:
        try:
            if self.waiting:
                self.writer.write_table(pa.Table.from_batches(self.waiting))
            if last:
                self.writer.close()
        except OSError as error:
            self.writer.is_open = False  # or it would fail again when collected
            raise InputError(
                f"{tempfile.gettempdir()}: cannot hold the infants' results: {error.strerror}; "
                "set TMPDIR to a folder with room"
            ) from None
        self.waiting = []


def _schema(plans: Sequence[Plan]) -> pa.Schema:
    """Parquet needs every column at the start, so one infant of each kind is asked."""
    draws: dict[str, pa.DataType] = {}
    measures: dict[str, pa.DataType] = {}
    for plan in {(each.learner, bool(each.variant)): each for each in plans}.values():
        for beliefs in one_of_each(plan):
            draws |= {k: pa.array(v).type for k, v in differences(plan, beliefs).items()}
            measures |= dict.fromkeys(beliefs.measures(), pa.float64())
    names = name_types(plans) | {"infant": pa.int64()}
    return pa.schema(names | draws | {"heard": pa.int64(), "taken_in": pa.int64()} | measures)


def name_types(plans: Sequence[Plan]) -> dict[str, pa.DataType]:
    """Of the columns that name the plans' rows."""
    rows = [plan.columns for plan in plans]
    names = dict.fromkeys(name for row in rows for name in row)
    found = {name: pa.array([row.get(name) for row in rows]).type for name in names}
    return {name: pa.string() if kind == pa.null() else kind for name, kind in found.items()}
