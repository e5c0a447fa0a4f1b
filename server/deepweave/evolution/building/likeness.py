"""How strongly a column's label, kind and values say that it is an attribute."""

from __future__ import annotations

from math import log, sqrt
from statistics import fmean

from deepweave.annotation.kinds import NUMBERS, WORDS
from deepweave.annotation.pieces import KNOWN, RUN, SEQUEL, WHOLE
from deepweave.annotation.stock import measure_of
from deepweave.evolution.building.columns import SiteColumn
from deepweave.evolution.building.drafts import Draft, Origin
from deepweave.evolution.building.labels import label_words, name_likeness, names_of
from deepweave.evolution.building.profiles import Profile
from deepweave.ontology import words_of
from deepweave.values import Kind

ENOUGH = 3.0
NAMED = 1.5  # for being what annotation took the column for
_UNFIT = -10.0
_BARE = (Kind.MONEY, Kind.RATING, Kind.YEAR, Kind.DATE, Kind.CODE, *NUMBERS)  # what a bare number can be


class Reference:
    """What is known of an attribute apart from one source, which must not vouch for itself."""

    def __init__(self, draft: Draft, source: str) -> None:
        self.attribute = given = draft.given
        self._is_asked_for = draft.origin < Origin.STOCK
        self._is_closed = draft.origin is Origin.STOCK and bool(given.instances)
        self._is_stocked = draft.is_stocked
        others = [column for column in draft.columns if column.source != source or column.given]
        own = names_of(given)
        learned = {label_words(text) for column in others for text in (column.label, column.noun)}
        self.names = (own | (learned - draft.lost_labels)) - {()}
        # The stock has words such as "only", which mean the attribute only when they stand alone.
        self._stems = {label_words(given.name), *(self.names - own)} if draft.is_stocked else self.names
        self._holds_query = (
            self._is_asked_for and fmean([column.holds_query for column in others] or [0]) > 0.4
        )
        self._markup = {column.markup for column in others} - {""}
        seeds = [Profile.of(draft.values)] if draft.values else []
        self._profile = Profile.joined([*seeds, *(column.profile for column in others)])
        self._profile.values.update(words_of(text) for each in given.instances for text in each.texts)
        self._sizes = [column.size for column in others if column.size > 0]
        self._units = {unit.value for unit in given.units}

    def score(self, column: SiteColumn) -> float:
        """In points, of which `ENOUGH` make a match."""
        kind, form = self.attribute.kind, column.column.form
        if not _could_be(column, kind):
            return _UNFIT
        named = column.share_named(self.attribute.name)
        if kind is Kind.NAME:
            return 4 * named * (self._is_asked_for or 2 * len(set(column.texts)) > len(column.texts))
        marked = max(1.8 * (not self.names.isdisjoint(column.classes)), column.markup in self._markup)
        points = 4 * self._called(column) + (marked if kind in WORDS | NUMBERS else marked / 4)
        if kind in NUMBERS:
            return points + NAMED * named * (2 if self._is_stocked else 1) + self._as_number(column)
        if kind not in WORDS:
            return points + NAMED * named + self._as_typed(column, named)
        if form in (KNOWN, SEQUEL):
            named *= self._is_asked_for or column.fill > 0.5
            return ENOUGH * (named > 0.5)  # a last resort: the text around it may be the whole value
        return points + NAMED * named / 2 + self._as_words(column)

    def _called(self, column: SiteColumn) -> float:
        labels = [(text, label_words(text)) for text in (column.label, column.captions.after, column.noun)]
        if any(words in self.names for _, words in labels):
            return 1.0
        likeness = (
            name_likeness(words, self._stems, text[-1] == "." or len(text) < 4)
            for text, words in labels
            if words
        )
        return max(likeness, default=0.0)

    def _as_typed(self, column: SiteColumn, named: float) -> float:
        """A text that is a date and no more needs little else. A number that could be one needs more."""
        kind = self.attribute.kind
        if column.kind is not kind and column.column.form is not kind:
            return 0.5 * self._size_likeness(column) + (1.5 if named > 0.5 else 0)
        stands_alone = kind is not Kind.MONEY and self._is_asked_for and column.fill > 0.5
        return 0.5 * self._size_likeness(column) + (ENOUGH if stands_alone else 2)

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
        points -= 2.5 * (not column.is_ample and not column.captions.is_firm)
        points -= 3 * (column.is_lead and shared < 0.4) + 0.8 * (column.column.form == RUN)
        if column.named_kind is self.attribute.kind and not column.is_lead:
            points += {Kind.PLACE: ENOUGH, Kind.ORGANIZATION: 1.5}.get(column.named_kind, 0)
        points += 1.5 * (self._holds_query and column.holds_query > 0.4 and not column.is_lead)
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
