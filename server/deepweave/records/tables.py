"""A table's grid: the header over each cell, and the cells that span several rows."""

from __future__ import annotations

from deepweave.ontology import words_of
from deepweave.pages import Node, text_of
from deepweave.records.context import Context

_MOST_COLUMNS = 100
_MOST_HEADER_ROWS = 3
_LONGEST_HEADER = 60
_SPANS = frozenset(("rowspan", "colspan"))


def _span(cell: Node, attribute: str) -> int:
    if attribute not in cell.attrs:
        return 1
    text = cell.get(attribute).strip()
    return max(1, int(text)) if text.isdecimal() and len(text) < 6 else 1


class Grid:
    """The cell at each column of each row, with row and column spans laid out."""

    def __init__(self, table: Node) -> None:
        self.rows: dict[Node, list[Node | None]] = {}
        for section in table.children:
            rows = [row for row in section.children if row.tag == "tr"]
            hanging: dict[int, tuple[Node, int]] = {}  # by column: a cell, and the last row that it covers
            for number, row in enumerate(rows):
                if not hanging and not any(_SPANS & cell.attrs.keys() for cell in row.children):
                    self.rows[row] = list(row.children[:_MOST_COLUMNS])
                    continue
                taken = {column: cell for column, (cell, last) in hanging.items() if last >= number}
                column = 0
                for cell in row.children:
                    while column in taken:
                        column += 1
                    last = number + _span(cell, "rowspan") - 1
                    for covered in range(column, min(column + _span(cell, "colspan"), _MOST_COLUMNS)):
                        taken[covered] = cell
                        if last > number:
                            hanging[covered] = cell, last
                self.rows[row] = [taken.get(column) for column in range(max(taken, default=-1) + 1)]


class Tables:
    """Headers and spanning cells for the records of one data area."""

    def __init__(self, context: Context, first: Node) -> None:
        self._context = context
        self._first = first
        self._grids: dict[Node, Grid] = {}
        self._headers: dict[Node, list[str]] = {}
        self._above: list[str] | None = None

    def _row(self, row: Node) -> list[Node | None]:
        table = row.parent.parent if row.parent else None
        if table is None or row.tag != "tr":
            return []
        if table not in self._grids:
            self._grids[table] = Grid(table)
        return self._grids[table].rows.get(row, [])

    def spanning_into(self, row: Node) -> list[Node]:
        """The nodes of the cells of earlier rows that reach down into this one."""
        cells = dict.fromkeys([cell for cell in self._row(row) if cell and cell.parent is not row])
        return [node for cell in cells for node in self._context.outline.nodes[cell.index : cell.end]]

    def headers(self, nodes: list[Node]) -> dict[Node, str]:
        """The header of each table cell among a record's nodes that has one."""
        found: dict[Node, str] = {}
        for row in dict.fromkeys([node.parent for node in nodes if node.tag in ("td", "th")]):
            if row and row.parent and (table := row.parent.parent) and len(cells := self._row(row)) > 1:
                if table not in self._headers:
                    self._headers[table] = self._find_headers(
                        table, nodes[0] if row.depth <= nodes[0].depth else None
                    )
                headers = self._headers[table] or self._headers_above(len(cells), row)
                for cell, header in reversed(list(zip(cells, headers, strict=False))):
                    if cell and header and _span(cell, "colspan") < len(cells) - 1:
                        found[cell] = header
        return found or self._block_headers(nodes[0])

    def _block_headers(self, row: Node) -> dict[Node, str]:
        """In a table made of other elements, a row of as many blocks above the list names attributes."""
        if len(row.children) < 3 or row.tag == "tr" or self._context.lexicon is None:
            return {}
        if self._above is None:
            outline = self._context.outline
            place = outline.texts_before[self._first.index]
            holders = outline.texts[place - 1].ancestors() if place else ()
            above = next((n for n in holders if len(n.children) >= 3 and n.end <= self._first.index), None)
            self._above = self._header_texts(above, list(above.children)) if above else []
        return (
            dict(zip(row.children, self._above, strict=True)) if len(row.children) == len(self._above) else {}
        )

    def _find_headers(self, table: Node, first_record: Node | None) -> list[str]:
        """Header rows stand above the first record or, in a table within a record, are made of <th>."""
        rows = list(self._grids[table].rows)
        if first_record:
            rows = [row for row in rows if row.end <= first_record.index][-_MOST_HEADER_ROWS:]
        else:
            rows = [r for r in rows[:_MOST_HEADER_ROWS] if all(cell.tag == "th" for cell in r.children)]
        stacked = [texts for row in rows if (texts := self._header_texts(row, self._row(row)))]
        width = max(map(len, stacked), default=0)
        stacked = [texts for texts in stacked if len(texts) == width]
        return [" ".join(dict.fromkeys(filter(None, column))) for column in zip(*stacked, strict=True)]

    def _headers_above(self, width: int, row: Node) -> list[str]:
        """A header row of the same width in a table of its own, just above the first record."""
        if row.depth > self._first.depth + 4:
            return []
        outline = self._context.outline
        place = outline.texts_before[self._first.index]
        above = (
            next((n for n in outline.texts[place - 1].ancestors() if n.tag == "tr"), None) if place else None
        )
        if above is None or above.end > self._first.index or len(self._row(above)) != width:
            return []
        return self._header_texts(above, self._row(above))

    def _header_texts(self, row: Node, cells: list[Node | None]) -> list[str]:
        outline, nodes = self._context.outline, self._context.outline.nodes
        said = outline.texts[slice(*outline.text_range((row.index, row.end)))]
        if len(said) > 2 * _MOST_COLUMNS or any(self._context.signs_of(text).is_dated for text in said):
            return []
        texts = [text_of(nodes[cell.index : cell.end]) if cell else "" for cell in cells]
        plain = all(len(text) <= _LONGEST_HEADER and sum(map(str.isdigit, text)) < 3 for text in texts)
        distinct = set(texts) - {""}
        if (lexicon := self._context.lexicon) and not any(cell.tag == "th" for cell in row.children):
            distinct = {text for text in distinct if lexicon.aliases.among(words_of(text)) and len(text) < 30}
        return texts if plain and len(distinct) > 1 else []
