"""What a build found, for a person to check."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from deepweave.evolution.building.aliases import labels_of
from deepweave.evolution.building.builder import Built
from deepweave.evolution.building.drafts import DERIVED, Origin

_MOST_SHOWN = 3
_WIDEST = 40


class AttributeSummary(NamedTuple):
    name: str
    kind: str
    origin: str  # "examples", "forms" or "pages"
    sources: int  # that show it
    labels: tuple[str, ...]  # the commonest on the pages
    values: tuple[str, ...]  # a few, as shown


def summarise(built: Built) -> list[AttributeSummary]:
    """A row for each attribute that pages spell out, so none for links, pictures and units."""
    rows = []
    for draft in built.drafts:
        if draft.given.kind not in DERIVED:
            labels = [label for label, _ in Counter(labels_of(draft)).most_common(_MOST_SHOWN)]
            firsts = [column.shown[-1] for column in sorted(draft.columns, key=lambda c: -len(c.texts))]
            others = [text for column in draft.columns[:1] for text in column.shown[::-1]] or draft.values
            options = [instance.value for instance in draft.given.instances if not draft.columns]
            values = [
                text if len(text) <= _WIDEST else f"{text[:_WIDEST]}…"
                for text in dict.fromkeys(firsts + others + options)
            ]
            rows.append(
                AttributeSummary(
                    draft.name,
                    str(draft.given.kind),
                    (Origin.PAGES if draft.origin is Origin.STOCK else draft.origin).name.lower(),
                    sum(share > 0 for share in draft.shares(built.sheets).values()),
                    tuple(labels),
                    tuple(values[:_MOST_SHOWN]),
                )
            )
    return rows
