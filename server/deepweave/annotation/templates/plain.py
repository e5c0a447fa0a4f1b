"""A slot's texts as the columns that a page has without a domain."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from deepweave.annotation.pieces import Piece, plain_piece
from deepweave.annotation.plain import LEAD, common_kind, plain_readings
from deepweave.annotation.results import Value
from deepweave.annotation.templates.attributes import Placing
from deepweave.annotation.templates.readers import Findings, Reader, zeroed
from deepweave.annotation.typed import Finding
from deepweave.ontology import Lexicon
from deepweave.values import Kind


class _Column(NamedTuple):
    name: str
    kind: Kind
    confidence: float
    wordings: frozenset[bytes]  # of one without a name, which gets one where it says something else

    def takes(self, text: str) -> bool:
        if not self.name:
            return zeroed(text) in self.wordings
        return self.kind is Kind.TEXT or common_kind([text]) is self.kind


class PlainReader(Reader):
    def __init__(self, placing: Placing, samples: Sequence[tuple[str, Mapping[str, Value]]]) -> None:
        """Each sample is a cell's text, with the values that the search took from it."""
        self._placing = placing
        seen: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
        for text, values in samples:
            for label, piece in self._pieces(text):
                taken = ((name, each.confidence) for name, each in values.items() if each.shown == piece.text)
                seen[label].append((piece.text, *next(taken, ("", 0.0))))
        self._columns = {label: _usual_column(each) for label, each in seen.items()}
        super().__init__(needs_column=any(each.kind is not Kind.TEXT for each in self._columns.values()))

    def _pieces(self, text: str) -> list[tuple[str, Piece]]:
        pieces = [(label, plain_piece(text, *span)) for label, *span in self._placing.parts(text, None)]
        return [(label, piece) for label, piece in pieces if piece.text]

    def read_anew(self, texts: Sequence[str], lexicon: Lexicon | None) -> list[Findings]:
        rows: list[Findings] = [() for _ in texts]
        by_label = defaultdict(list)
        for number, text in enumerate(texts):
            for label, piece in self._pieces(text):
                column = self._columns.get(label)
                if not column or not column.takes(piece.text):
                    rows[number] = None
                elif column.name:
                    by_label[label].append((number, piece))
        for label, pieces in by_label.items():
            name, kind, confidence, _ = self._columns[label]
            readings = plain_readings(kind, [piece.text for _, piece in pieces], lambda: self._placing.hints)
            for (number, piece), (value, unit) in zip(pieces, readings, strict=True):
                if (row := rows[number]) is not None:
                    span = piece.start, piece.end
                    rows[number] = (
                        *row,
                        Finding(name, value, piece.text, unit, confidence, piece, span, False),
                    )
        return rows


def _usual_column(seen: Sequence[tuple[str, str, float]]) -> _Column:
    (name, confidence), _ = Counter(each[1:] for each in seen).most_common(1)[0]
    texts = [text for text, own, _ in seen if own == name]
    kind = Kind.TEXT if name in ("", LEAD) else common_kind(texts)
    return _Column(name, kind, confidence, frozenset(() if name else map(zeroed, texts)))
