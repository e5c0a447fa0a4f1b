"""The attributes' aliases, from the labels of the columns that are matched to them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from deepweave.annotation.kinds import WORDS
from deepweave.annotation.stock import stock_called
from deepweave.evolution.building.captions import is_stock_phrase
from deepweave.evolution.building.columns import Sheet, SiteColumn
from deepweave.evolution.building.drafts import Draft, Origin
from deepweave.evolution.building.labels import Words, label_words, name_likeness, names_of
from deepweave.ontology import Alias, words_of
from deepweave.values import Kind

_OWN_NAME = 1e6
_GIVEN = 1e3
_STOCKED = 1.5  # between the votes of one column of an example's attribute and of one of another's


def labels_of(draft: Draft) -> Iterator[str]:
    """A label for each column that has one, if there is reason to trust it."""
    kind, names = draft.given.kind, names_of(draft.given)
    found = [
        (column, label)
        for column in draft.columns
        for label in (column.label, column.noun)
        if label and column.is_ample and not is_stock_phrase(label) and not _heads_prose(label, column, kind)
    ]
    sources = Counter(words for _, words in {(column.source, label_words(label)) for column, label in found})
    for column, label in found:
        words = label_words(label)
        is_needed = kind in (Kind.INTEGER, Kind.DECIMAL) or (kind in WORDS and column.captions.is_inline)
        is_plausible = is_needed or sources[words] > 1 or name_likeness(words, names) > 0.5
        if words not in draft.lost_labels and (
            column.captions.is_firm or (is_plausible and kind is not Kind.NAME)
        ):
            yield label


def _heads_prose(label: str, column: SiteColumn, kind: Kind) -> bool:
    """Whether it labels a description, which only happens to open with the value."""
    is_part = kind is not Kind.TEXT and column.fill < 0.5 and not column.given
    return is_part and any(attribute.kind is Kind.TEXT for attribute in stock_called(label))


def aliases_of(
    drafts: list[Draft], values: set[Words], sheets: list[Sheet]
) -> dict[Draft, tuple[Alias, ...]]:
    """Each phrase goes to one attribute: the one it names, else the one that most columns give it to."""
    claims: dict[Words, dict[Draft, float]] = defaultdict(lambda: defaultdict(float))
    spelled: dict[tuple[Words, Draft], list[Alias]] = defaultdict(list)
    topical = _usual_in_names(sheets)
    for draft in drafts:
        claims[label_words(draft.name)][draft] += _OWN_NAME
        for alias in draft.given.aliases:
            if (words := words_of(alias.text)) not in topical or draft.origin is not Origin.STOCK:
                claims[words][draft] = max(
                    claims[words][draft], _STOCKED if draft.origin is Origin.STOCK else _GIVEN
                )
                spelled[words, draft].append(alias)
        for label in labels_of(draft):
            if (words := words_of(label)) not in values:
                claims[words][draft] += 2 if draft.origin is Origin.EXAMPLES else 1
                if words != label_words(draft.name) and not spelled[words, draft]:
                    spelled[words, draft].append(Alias(label))
    aliases: dict[Draft, list[Alias]] = {draft: [] for draft in drafts}
    for words, claimants in claims.items():
        winner = max(claimants, key=lambda draft: (claimants[draft], -draft.origin))
        aliases[winner] += spelled[words, winner] if words else ()
    return {draft: tuple(dict.fromkeys(own)) for draft, own in aliases.items()}


def _usual_in_names(sheets: list[Sheet]) -> set[Words]:
    """Words that this domain uses for its things, and so not as the stock does: "store" among warehouses."""
    names = [set(words_of(lead)) for sheet in sheets for lead in sheet.leads]
    counts = Counter(word for name in names for word in name)
    return {(word,) for word, count in counts.items() if count > max(10, len(names) / 4)}
