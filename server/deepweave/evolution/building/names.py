"""Names for the attributes that only pages show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from statistics import fmean

from deepweave.annotation.kinds import NUMBERS, WORDS
from deepweave.annotation.stock import measure_of, stock_called
from deepweave.evolution.building.drafts import PRICE, Draft
from deepweave.evolution.building.labels import label_words, name_likeness, names_of
from deepweave.evolution.naming import attribute_name, free_name
from deepweave.ontology import Alias
from deepweave.values import Kind


def name_draft(draft: Draft, taken: set[str]) -> None:
    """After the label that most sources give it, else its measure or evident kind, else its class name."""
    columns, kind = draft.columns, draft.given.kind
    label, sources = _commonest(((c.source, c.caption) for c in columns), kind)
    markup, _ = _commonest(
        ((c.source, c.markup) for c in columns if (c.markup,) not in c.profile.values), kind
    )
    measure = next((found.name for c in columns if (found := measure_of(c.captions.after))), "")
    evident = measure if kind in NUMBERS else "" if kind in WORDS else str(kind)
    plain = str(kind) if kind not in WORDS or any(c.named_kind is kind for c in columns) else "text"
    is_usual = sources > 1 or 3 * sources > len(draft.sources)
    best = label if is_usual and label else evident or label or markup or plain
    name = free_name(attribute_name(best), taken)
    draft.given = replace(
        draft.given,
        name=name,
        aliases=(Alias(label),) if label and label_words(label) != label_words(name) else (),
        many=fmean(column.profile.listed[0] for column in columns) > 0.25,
    )
    draft.values = list(columns[0].shown)


def _commonest(by_source: Iterable[tuple[str, str]], kind: Kind) -> tuple[str, int]:
    """A text and its number of sources. A known word for the kind beats any other, and "by" names nothing."""
    texts = [text for _, text in sorted(set(by_source)) if len(text.rstrip(".")) > 2 or not text.isascii()]
    counts = Counter(map(label_words, texts))

    def merit(text: str) -> tuple[int, int, int]:
        called = {attribute.kind for attribute in stock_called(text)}
        return (kind in called) - (Kind.NAME in called), counts[label_words(text)], -len(text)

    best = max(texts, key=merit, default="")
    return best, counts[label_words(best)]


def rename_price(drafts: list[Draft]) -> None:
    """The main amount is called what most pages call it, if that is a salary or a rent and no price."""
    price = next((d for d in drafts if d.is_main_amount), None)
    if price is None:
        return
    known = names_of(price.given)
    own = [
        (column.source, column.label)
        for column in price.columns
        if column.captions.is_firm and not name_likeness(label_words(column.label), known)
    ]
    label, _ = _commonest(own, Kind.MONEY)
    if label and 2 * len({source for source, _ in own}) > len(price.sources):
        name = free_name(attribute_name(label), {draft.name for draft in drafts})
        price.given = replace(price.given, name=name, description="", maps_to=())
        for draft in drafts:
            if draft.given.exceeds == PRICE:
                draft.given = replace(draft.given, exceeds=name)
