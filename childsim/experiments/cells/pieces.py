"""Tables that are read and written a piece at a time, since they may be larger than memory."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from childsim.results.results import damaged, write_csv

ROWS_AT_ONCE = 8192

Rows: TypeAlias = pd.DataFrame | Iterable[pa.Table]  # a table, whole or in pieces


def read_rows(file: Path | IO[bytes]) -> Iterator[pa.Table]:
    try:
        parquet = pq.ParquetFile(file, page_checksum_verification=True)
        for group in range(parquet.num_row_groups):
            yield parquet.read_row_group(group, use_threads=False)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise damaged(file, error) from None


def joined(rows: Rows) -> pa.Table:
    if isinstance(rows, pd.DataFrame):
        return pa.Table.from_pandas(rows, preserve_index=False).replace_schema_metadata()
    return pa.concat_tables(list(rows) or [pa.table({})], promote_options="permissive")


def in_even_pieces(rows: Rows) -> Iterator[pa.Table]:
    """So that neither a file's bytes nor a comparison depends on how the rows arrived."""
    held: list[pa.Table] = []
    for table in [joined(rows)] if isinstance(rows, pd.DataFrame) else rows:
        held = [joined([*held, table])]
        while len(held[0]) > ROWS_AT_ONCE:
            yield held[0][:ROWS_AT_ONCE].combine_chunks()
            held = [held[0][ROWS_AT_ONCE:]]
    yield joined(held).combine_chunks()


def write_parquet(rows: Rows, path: Path) -> None:
    pieces = in_even_pieces(rows)
    first = next(pieces)
    with pq.ParquetWriter(path, first.schema, write_page_checksum=True) as writer:
        for piece in chain([first], pieces):
            writer.write_table(piece)


def write_copy(rows: Iterable[pa.Table], path: Path) -> None:
    with path.open("wb") as file:
        for number, piece in enumerate(rows):
            write_csv(piece.to_pandas(), file, header=not number)
