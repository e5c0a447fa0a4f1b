"""Values that a heading states once for all the records below it: a route, a day, a make, a currency."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import chain

from deepweave.annotation.cutting import cut
from deepweave.annotation.results import AnnotatedRecord, Value
from deepweave.ontology import Attribute, Lexicon
from deepweave.pages import Node
from deepweave.records import Context, Record
from deepweave.values import Hints, Kind, currency_code, read_column

_USUAL = 0.75  # only an attribute that nearly every record has is looked for outside it
TEXTS_ABOVE = 25
_LONGEST_HEADING = 140
_CONFIDENCE = 0.8
_CURRENCY = re.compile(r"\b[A-Z]{3}\b|[A-Z]{0,2}[^\w\s.,:;()\[\]/|*-]")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def _texts_above(start: int, context: Context, limit: int = 0) -> list[Node]:
    """Nearest first, and without menus and filters."""
    outline = context.outline
    place = outline.texts_before[start]
    texts = outline.texts[max(outline.texts_before[limit], place - TEXTS_ABOVE) : place]
    return [
        node
        for node in reversed(texts)
        if len(node.text) <= _LONGEST_HEADING
        and not node.hidden
        and (outline.headings[node.index] or not outline.links[node.index])
        and context.region(node).lean >= 0
        and not (node.parent and node.parent.tag in ("label", "li", "button"))
    ]


def stated_currency(records: list[Record], context: Context) -> str | None:
    """The one currency that embedded markup, the column headers or the text above the list names."""
    embedded = [cell.text for cell in records[0].cells if cell.header == "priceCurrency"]
    headers = [cell.header for cell in records[0].cells]
    above = [node.text for node in _texts_above(records[0].place[0], context) if not context.is_priced(node)]
    alone = [
        c.text
        for c in records[0].cells[:3]
        if len(records) == 1 and c.node.text and not context.is_priced(c.node)
    ]
    for texts in (embedded, headers, above, alone):
        codes = {code for text in texts for code in currencies_in(text)}
        if len(codes) == 1:
            return codes.pop()
    return None


def currencies_in(text: str) -> list[str]:
    return [code for sign in _CURRENCY.findall(text) if "$" not in sign and (code := currency_code(sign))]


def with_stated_values(
    records: list[AnnotatedRecord], context_of_page: Callable[[], Context], lexicon: Lexicon
) -> list[AnnotatedRecord]:
    """Fill in the usual attributes that most records lack from the nearest heading above each."""
    counts = Counter(chain.from_iterable(record.values for record in records))
    wanted = [
        attribute
        for attribute in lexicon.ontology.attributes
        if attribute.kind in (Kind.CHOICE, Kind.PLACE)
        and attribute.probability >= _USUAL
        and 2 * counts[attribute.name] < len(records)
    ]
    # A date that tells one thing from another, as a flight's does, is one that a search asks for.
    days = [a.name for a in lexicon.ontology.attributes if a.kind is Kind.DATE and a.key == "main"]
    day = days[0] if len(days) == 1 and not counts[days[0]] else None
    if not wanted and not day:
        return records
    stated: dict[str, Value] = {}
    context, previous_end, filled = context_of_page(), 0, []
    for record in records:
        texts = _texts_above(record.place[0], context, previous_end)
        stated |= _stated(texts, wanted, lexicon)
        if day and (date := _stated_day(texts, context, lexicon)):
            stated[day] = date
        previous_end = record.place[1]
        row = {name: (value,) for name, value in stated.items()} | dict(record.values)
        filled.append(replace(record, values={n: row[n] for n in lexicon.ontology.by_name if n in row}))
    return filled


def _stated(texts: list[Node], wanted: list[Attribute], lexicon: Lexicon) -> dict[str, Value]:
    stated: dict[str, Value] = {}
    for attribute in wanted:
        # Two attributes with the same instances, like the ends of a route, are stated in order.
        ends = [other for other in lexicon.ontology.attributes if other.instances == attribute.instances]
        for place, node in enumerate(texts):
            line = [n for n in reversed(texts[place : place + 5]) if n is node or _share_line(n, node)]
            values = _distinct_values(line, attribute, lexicon)
            if len(values) == len(ends):
                stated[attribute.name] = values[ends.index(attribute)]
            if len(values) >= len(ends):
                break
    return stated


def _stated_day(texts: list[Node], context: Context, lexicon: Lexicon) -> Value | None:
    """That of the nearest heading with a date. Two dates are a range or a return, and say nothing sure."""
    for node in texts:
        if context.outline.headings[node.index] or (node.parent and node.parent.tag == "caption"):
            shown = [piece.text for piece in cut(node.text, lexicon) if piece.form is Kind.DATE]
            if shown:
                read = read_column(Kind.DATE, shown, Hints(context.page.language, context.page.host))[0]
                is_a_day = read and len(shown) == 1 and _DAY.fullmatch(str(read.value))
                return Value(read.value, shown[0], _CONFIDENCE, node.index) if read and is_a_day else None
    return None


def _share_line(first: Node, second: Node) -> bool:
    near = [second.parent, second.parent and second.parent.parent]
    holder = first.parent if first.parent in near else first.parent and first.parent.parent
    return holder is not None and holder in near and holder.end - holder.index < 16


def _distinct_values(line: list[Node], attribute: Attribute, lexicon: Lexicon) -> list[Value]:
    values: dict[str, Value] = {}
    for node in line:
        end = -9
        for piece in cut(node.text, lexicon):
            known = [known.instance for known in piece.known if known.attribute == attribute.name]
            if piece.spells and known and not piece.text.isdigit() and piece.start >= end:
                if piece.text == known[0].value and values and piece.start <= end + 2:
                    values.popitem()  # "London (LHR)": the code says more than the name
                values.setdefault(known[0].value, Value(known[0].value, piece.text, _CONFIDENCE, node.index))
                end = piece.end
    return list(values.values())
