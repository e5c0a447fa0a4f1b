"""A page's columns as matching sees them: their values, their labels, and what annotation took them for."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, median

from deepweave.annotation import Analysis
from deepweave.annotation.columns import Column
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.kinds import kind_of, named_kind
from deepweave.annotation.lead import nearest_elements
from deepweave.annotation.plain import markup_name
from deepweave.annotation.stock import measure_of
from deepweave.annotation.table import Table
from deepweave.evolution.building.captions import CaptionReader, Captions, is_stock_phrase
from deepweave.evolution.building.labels import Words, label_words
from deepweave.evolution.building.profiles import Profile
from deepweave.ontology import words_of
from deepweave.records import Carrier
from deepweave.values import Kind

SURE = 0.5
_MOST_CAPTIONED = 24


@dataclass(eq=False)
class SiteColumn:
    source: str
    table: Table
    column: Column
    captions: Captions
    is_lead: bool
    named: Counter[str]  # how many of its values annotation gave to each attribute
    given: str = ""  # the attribute that the examples say it is

    @cached_property
    def texts(self) -> list[str]:
        texts = (fragment.piece.text for fragment in self.column.by_record.values())
        return [text.removeprefix(self.captions.opening).strip() or text for text in texts]

    @cached_property
    def shown(self) -> list[str]:
        """With the unit or noun that follows them."""
        is_number = self.column.form is Kind.DECIMAL
        return [f"{text} {self.captions.after}".strip() for text in self.texts] if is_number else self.texts

    @property
    def records(self) -> int:
        return len(self.table.records)

    @property
    def label(self) -> str:
        return self.captions.before or self.captions.opening

    @property
    def noun(self) -> str:
        """What its numbers count."""
        after = self.captions.after
        if self.column.form is not Kind.DECIMAL or measure_of(after):
            return ""
        first = re.split("[ -]", after)[0]
        return first if first.istitle() else after

    @cached_property
    def caption(self) -> str:
        """The words that say best what it is."""
        label = self.label if self.captions.is_firm or not self.noun else self.noun
        return "" if is_stock_phrase(label) else label

    @property
    def coverage(self) -> float:
        return len(self.texts) / self.records

    @property
    def is_ample(self) -> bool:
        """Whether it has enough values to learn from."""
        return len(self.texts) >= min(3, self.records)

    @cached_property
    def holds_query(self) -> float:
        """The share of its values that have a word of what was searched for."""
        query = self.table.context.query_words
        return fmean(not query.isdisjoint(words_of(f.piece.text)) for f in self.column.sample)

    @cached_property
    def classes(self) -> set[Words]:
        """The words in the class names of the elements that hold nothing else."""
        outline, node = self.table.context.outline, self.column.fragments[0].cell.node
        own = (e for e in nearest_elements(node) if len(range(*outline.text_range((e.index, e.end)))) <= 2)
        names = " ".join(f"{element.get('class')} {element.get('itemprop')}" for element in own)
        return {(word,) for word in label_words(names[:300]) if len(word) > 2}

    @cached_property
    def markup(self) -> str:
        return markup_name(self.column.fragments[0].cell.node)

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.shown, self.label)

    @cached_property
    def named_kind(self) -> Kind | None:
        return named_kind(self.texts)

    @cached_property
    def profile(self) -> Profile:
        return Profile.of(self.texts)

    @cached_property
    def fill(self) -> float:
        """The share of its cells' text that it covers."""
        return fmean(len(f.piece.text) / len(f.cell.text) for f in self.column.sample)

    @cached_property
    def size(self) -> float:
        """The median of its numbers, or 0."""
        kind = Kind.MONEY if self.column.form is Kind.MONEY else Kind.DECIMAL
        readings = self.column.read(kind).values() if self.column.form is kind else ()
        return median([float(reading.value) for reading in readings if reading] or [0])

    def share_named(self, attribute: str) -> float:
        return self.named[attribute] / len(self.texts)

    def meets(self, other: SiteColumn) -> bool:
        """Whether the two are mostly in the same records."""
        ours, theirs = self.column.by_record.keys(), other.column.by_record.keys()
        return 2 * len(ours & theirs) > min(len(ours), len(theirs))


@dataclass(eq=False)
class Sheet:
    """The columns of one page."""

    source: str
    table: Table
    columns: list[SiteColumn]
    named: dict[str, set[int]] = field(default_factory=dict)  # the records that have each attribute

    @property
    def records(self) -> int:
        return len(self.table.records)

    @property
    def leads(self) -> list[str]:
        return [self.table.leads.cell(number).text for number in range(self.records)]


def sheet_of(analysis: Analysis, source: str) -> Sheet | None:
    table = analysis.table
    if table is None:
        return None
    named: dict[Fragment, list[str]] = defaultdict(list)
    sheet = Sheet(source, table, [])
    for number, namings in enumerate(analysis.namings):
        for option, _, confidence in namings:
            if confidence >= SURE:
                named[option.column.by_record[number]].append(option.attribute.name)
                sheet.named.setdefault(option.attribute.name, set()).add(number)
    captions = CaptionReader(table)
    for column in _columns(table):
        fragments = list(column.by_record.values())
        names = Counter(name for fragment in fragments for name in named.get(fragment, ()))
        found = captions.of(fragments[:_MOST_CAPTIONED])
        sheet.columns.append(SiteColumn(source, table, column, found, captions.is_lead(fragments), names))
    return sheet


def _columns(table: Table) -> list[Column]:
    """Of visible text, and not divided by the rank of their values."""
    whole = {id(c.kin): Column(c.kin, c.hints, c.place, c.readings) for c in table.columns}
    return [
        column
        for column in whole.values()
        if all(fragment.cell.carrier is Carrier.TEXT for fragment in column.fragments)
        and not column.fragments[0].cell.node.hidden
    ]
