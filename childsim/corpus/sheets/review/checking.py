"""Where the checking of a sheet stands, kept up to date one answer at a time."""

from collections import Counter, defaultdict
from itertools import count

from childsim.corpus.sheets.audit.plan import audit_size, in_order
from childsim.corpus.sheets.audit.precision import CorrectedCount, Precision
from childsim.corpus.sheets.columns import SECOND_TYPE, Cells, is_yes
from childsim.corpus.sheets.corrections import checked, persons_type, unchecked
from childsim.corpus.sheets.reading import totals_and_rows
from childsim.corpus.sheets.sheet import Sheet
from childsim.corpus.tally import Coded


class Checking:
    """A sheet's rows in the order of its plan, and the counts that their answers give."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.coder = sheet, sheet.coder
        utterances = totals_and_rows(sheet).utterances.total()
        self.rows = in_order(sheet.cells)
        self.places = {cells["key"]: place for place, cells in enumerate(self.rows)}
        self._unchecked = unchecked(self.rows, self.coder)
        self._all_unchecked = Counter(self._unchecked)
        self._precision = Precision(self._unchecked, self.coder, utterances)
        self._marked: set[int] = set()  # the places of rows that are marked for the audit
        # For each column that takes answers, the type given at each place.
        self.given: dict[str, dict[int, str]] = {"corrected_type": {}, SECOND_TYPE: {}}
        self._by_line = defaultdict(list)
        for place, cells in enumerate(self.rows):
            self._by_line[cells["file"], cells["line"]].append(cells)
            self.note(place)

    def alike(self, cells: Cells) -> list[Cells]:
        """The rows for the same word in the same utterance."""
        word, rows = self.coder.word_column, self._by_line[cells["file"], cells["line"]]
        return [c for c in rows if (c[word], c["utterance"]) == (cells[word], cells["utterance"])]

    def note(self, place: int) -> None:
        """Takes in a change to a row."""
        cells = self.rows[place]
        self._marked.discard(place)
        if is_yes(cells["audit"]):
            self._marked.add(place)
        for column, given in self.given.items():
            given.pop(place, None)
            if name := persons_type(cells, self.coder, column):
                given[place] = name

    def first_blank(self, column: str) -> int:
        given = self.given[column]
        return next(place for place in count() if place not in given)

    def coded(self) -> Counter[Coded]:
        """What `coded_rows` would give, without going through the unchecked rows again."""
        size = audit_size(self.first_blank("corrected_type"), self._marked)
        answers = Counter(
            (self._unchecked[place], name, place < size and bool(self.rows[place]["audit_order"]))
            for place, name in self.given["corrected_type"].items()
        )
        rows = self._all_unchecked.copy()
        for (coded, name, audited), number in answers.items():
            rows[coded] -= number
            rows[checked(coded, name, audited)] += number
        return +rows

    def counts(self, precision: float) -> list[CorrectedCount]:
        return self._precision.counts(self.coded(), precision)
