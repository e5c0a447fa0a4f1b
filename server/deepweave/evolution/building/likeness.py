"""How strongly a column's label, kind and values say that it is an attribute."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from math import log, sqrt
from statistics import fmean

from deepweave.annotation.cutting import KNOWN, RUN, SEQUEL, WHOLE
from deepweave.evolution.building.columns import SiteColumn
from deepweave.evolution.building.drafts import Draft, Origin
from deepweave.evolution.building.profiles import Profile, Words
from deepweave.evolution.kinds import NUMBERS, WORDS
from deepweave.evolution.stock import measure_of
from deepweave.ontology import Attribute, split_humps, words_of
from deepweave.values import Kind

ENOUGH = 3.0
NAMED = 1.5  # for being what annotation took the column for
_UNFIT = -10.0
_BARE = (Kind.MONEY, Kind.RATING, Kind.YEAR, Kind.DATE, Kind.CODE, *NUMBERS)  # what a bare number can be


@lru_cache(maxsize=50_000)
def label_words(label: str) -> Words:
    return words_of(split_humps(label))


def names_of(attribute: Attribute) -> set[Words]:
    return {label_words(text) for text in (attribute.name, *(alias.text for alias in attribute.aliases))}


@lru_cache(maxsize=50_000)
def _akin(first: str, second: str) -> bool:
    """Whether two words share a stem, or one is the other's compound or abbreviation."""
    short, long = sorted((first, second), key=len)
    stem = next((place for place, letter in enumerate(short) if letter != long[place]), len(short))
    return (stem >= max(4, len(short) - 2) and len(long) - stem <= 6) or (len(short) > 3 and short in long)


def name_likeness(label: Words, names: Iterable[Words], is_abbreviated: bool = False) -> float:
    """1 for one of the names, less for a label that holds one or a word akin to it."""
    best = 0.0
    for name in names:
        if name == label:
            return 1.0
        if is_abbreviated and len(name) == len(label) and all(map(str.startswith, name, label)):
            best = max(best, 0.6)
        elif name and all(any(_akin(word, other) for other in label) for word in name):
            best = max(best, 0.7 if sum(len(word) > 2 for word in label) <= len(name) else 0.4)
    return best


class Reference:
    """What is known of an attribute apart from one source, which must not vouch for itself."""

    def __init__(self, draft: Draft, source: str) -> None:
        self.attribute = given = draft.given
        self._is_asked_for = draft.origin < Origin.STOCK
        self._is_closed = draft.origin is Origin.STOCK and bool(given.instances)
        self._is_new = not given.description  # unlike the stock's, which annotation is good at
        others = [column for column in draft.columns if column.source != source or column.given]
        self.own_names = names_of(given)
        learned = {label_words(text) for column in others for text in (column.label, column.captions.after)}
        self.names = self.own_names | (learned - draft.lost_labels - {()})
        self._stems = {label_words(given.name), *(self.names - self.own_names)}
        if len(self.own_names) < 12:  # a long list has words that only mean it when they stand alone
            self._stems |= self.own_names
        self._markup = {column.markup for column in others} - {""}
        seeds = [Profile.of(draft.values)] if draft.values else []
        self._profile = Profile.joined([*seeds, *(column.profile for column in others)])
        self._profile.values.update(words_of(t) for i in given.instances for t in (i.value, *i.spellings))
        self._sizes = [column.size for column in others if column.size > 0]
        self._units = {unit.value for unit in given.units}

    def score(self, column: SiteColumn) -> float:
        """In points, of which `ENOUGH` make a match."""
        kind, form = self.attribute.kind, column.column.form
        if not _could_be(column, kind):
            return _UNFIT
        named = column.share_named(self.attribute.name)
        points = 4 * self._called(column)
        markup = (column.markup,)
        points += (1.5 if kind in WORDS | NUMBERS else 0.5) * (
            column.markup in self._markup or markup in self.names
        )
        if kind is Kind.NAME:
            return 4 * named * (2 * len(set(column.texts)) > len(column.texts) or self._is_asked_for)
        if kind in NUMBERS:
            return points + NAMED * named * (1 if self._is_new else 2) + self._as_number(column)
        if kind not in WORDS:
            fits = form is kind or column.kind is kind
            return points + NAMED * named + 2 * (fits or named > 0.5) + 0.5 * self._size_likeness(column)
        if form in (KNOWN, SEQUEL):
            named *= self._is_asked_for or column.fill > 0.5
            return ENOUGH * (named > 0.5)  # a last resort: the text around it may be the whole value
        return points + NAMED * named / 2 + self._as_words(column)

    def _called(self, column: SiteColumn) -> float:
        return max(
            name_likeness(words, [words] if words in self.names else self._stems, text.endswith("."))
            if (words := label_words(text))
            else 0.0
            for text in (column.label, column.captions.after, *column.captions.after.split()[:1])
        )

    def _as_number(self, column: SiteColumn) -> float:
        points = 0.0
        if measure := measure_of(column.captions.after):
            points += 2.5 if self._units & {unit.value for unit in measure.units} else -3
        return points + self._size_likeness(column) + 0.6 * (len(set(column.texts)) > 1)

    def _size_likeness(self, column: SiteColumn) -> float:
        """From 1.2 for numbers of the usual size down to -2 for ones that are far off."""
        if not (self._sizes and column.size > 0):
            return 0.0
        return max(-2.0, 1.2 - min(abs(log(column.size / size)) for size in self._sizes))

    def _as_words(self, column: SiteColumn) -> float:
        ours, theirs = column.profile, self._profile
        shared = ours.share_of_values_in(theirs)
        if self._is_closed:
            return 5 * shared - 0.5
        points = max(5.2 * sqrt(shared), 3.5 * ours.share_with_words_in(theirs))
        points -= 2.5 * (len(column.texts) < 3 and column.coverage < 0.3 and not column.captions.is_firm)
        points -= 3 * (column.is_lead and shared < 0.4) + 0.8 * (column.column.form == RUN)
        if column.named_kind is self.attribute.kind and not column.is_lead:
            points += {Kind.PLACE: ENOUGH, Kind.ORGANIZATION: 1.5}.get(column.named_kind, 0)
        if theirs.widths:
            points += 2.5 * ours.shape_likeness(theirs) - min(3.0, 1.5 * (ours.width_ratio(theirs) - 1))
            personal, usual = ours.personal[0], fmean(theirs.personal)
            points += 1.2 * (min(personal, usual) > 0.5) - 1.5 * (abs(personal - usual) > 0.55)
            points -= 1.5 * abs(ours.listed[0] - fmean(theirs.listed))
        if len(ours.values) == 1 and len(column.texts) > 2 and not shared:
            points -= 1
        return points


def _could_be(column: SiteColumn, kind: Kind) -> bool:
    form = column.column.form
    if form is Kind.DECIMAL:
        return kind in _BARE
    if isinstance(form, Kind):
        return form is kind or {form, kind} in ({Kind.DATE, Kind.YEAR}, {Kind.TIME, Kind.DURATION})
    is_typed = all(fragment.piece.is_typed for fragment in column.column.sample)
    return kind in WORDS and not (is_typed and form in (WHOLE, RUN) and kind is not Kind.NAME)
