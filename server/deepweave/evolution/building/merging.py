"""Makes one draft of an attribute that comes from several places: examples, forms, the stock, pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from deepweave.annotation.kinds import NUMBERS, WORDS
from deepweave.annotation.stock import stock, stock_called
from deepweave.evolution.building.drafts import DERIVED, PRICE, Draft, Origin
from deepweave.evolution.building.labels import label_words, name_likeness, names_of
from deepweave.ontology import Alias, Attribute, words_of
from deepweave.values import Kind


def with_forms(drafts: list[Draft], fields: Sequence[Attribute]) -> list[Draft]:
    """A form's field is a draft of its own, unless its name or options show it to be an example's."""
    drafts = list(drafts)
    for field in fields:
        named = [draft for draft in drafts if label_words(draft.name) == label_words(field.name)]
        akin = [draft for draft in drafts if draft.origin is Origin.EXAMPLES and _is_field(draft, field)]
        if same := next(iter(named + akin), None):
            own = same.given
            instances = field.instances if own.kind in WORDS and own.kind is not Kind.NAME else ()
            same.given = replace(_with_words(own, field), instances=(*own.instances, *instances))
        else:
            is_open = field.kind is Kind.TEXT and not field.instances
            drafts.append(Draft(field, Origin.FORMS, is_kind_open=is_open))
    return drafts


def _is_field(draft: Draft, field: Attribute) -> bool:
    options = {words_of(text) for each in field.instances for text in each.texts}
    values = {words_of(value) for value in draft.values if not value.isdigit()}
    return (
        2 * len(values & options) > len(values)
        or name_likeness(label_words(draft.name), names_of(field)) > 0.5
    )


def join_form_field(found: Draft, drafts: list[Draft]) -> bool:
    """Give a new attribute's columns to the form's field of that name, whose kind they then settle."""
    labels = {label_words(text) for column in found.columns for text in (column.label, column.captions.after)}
    for draft in drafts:
        if (
            draft.origin is Origin.FORMS
            and not draft.columns
            and not labels.isdisjoint(names_of(draft.given))
        ):
            instances = draft.given.instances if found.given.kind in WORDS else ()
            draft.given = replace(draft.given, kind=found.given.kind, instances=instances)
            draft.columns, draft.is_kind_open = found.columns, True
            return True
    return False


def with_stock(drafts: list[Draft]) -> list[Draft]:
    """The drafts, with the words of the stock attributes that they are, and then the rest of the stock."""
    renamed: dict[str, str] = {}
    for draft in sorted(drafts, key=lambda draft: draft.name not in stock().by_name):
        if found := next((a for a in _stock_for(draft) if a.name not in renamed), None):
            renamed[found.name] = draft.name
            _adopt(draft, found)
    amounts = [d for d in drafts if d.given.kind is Kind.MONEY and d.name not in renamed.values()]
    main = max((d for d in amounts if d.origin is Origin.EXAMPLES), key=lambda d: len(d.values), default=None)
    if main and PRICE not in renamed:  # a rent or a fare is announced as a price is
        renamed[PRICE], main.is_stocked = main.name, True
        main.given = _with_words(main.given, stock().by_name[PRICE])
    taken = renamed.keys() | {draft.name for draft in drafts}
    rest = [a for a in stock().attributes if a.name not in taken and a.probability]
    drafts = [
        *drafts,
        *(Draft(a, Origin.STOCK, is_stocked=True, is_main_amount=a.name == PRICE) for a in rest),
    ]
    for draft in drafts:
        own = draft.given
        exceeds, follows = (name and renamed.get(name, name) for name in (own.exceeds, own.follows))
        unit_of = None if own.name == renamed.get("currency", "currency") else own.unit_of
        draft.given = replace(own, exceeds=exceeds, follows=follows, unit_of=unit_of)
    _join_ends(drafts)
    return drafts


def _join_ends(drafts: list[Draft]) -> None:
    """An origin and a destination are the first and the last of a record's places."""
    called = {
        a.name: draft for draft in drafts for a in stock_called(draft.name) if a.kind is draft.given.kind
    }
    for name, draft in called.items():
        end = stock().by_name[name]
        if end.pick == "last" and (start := called.get(end.follows or "")):
            draft.given = replace(draft.given, follows=start.name, pick=end.pick)


def _stock_for(draft: Draft) -> list[Attribute]:
    kind = draft.given.kind
    if kind is Kind.NAME:
        return [attribute for attribute in stock().attributes if attribute.kind is kind]
    is_untyped = draft.origin is Origin.FORMS and kind in (Kind.TEXT, Kind.CHOICE)
    called = [attribute for attribute in stock_called(draft.name) if attribute.probability]
    return [attribute for attribute in called if is_untyped or _could_be(kind, attribute.kind)]


def _could_be(kind: Kind, stocked: Kind) -> bool:
    if stocked in WORDS:
        return kind in WORDS and stocked is not Kind.NAME
    return stocked is kind or (kind in NUMBERS and stocked not in DERIVED)


def _adopt(draft: Draft, stocked: Attribute) -> None:
    own, draft.is_stocked = draft.given, True
    # A category may be any text or the member of a list.
    draft.is_kind_open = draft.is_kind_open and stocked.kind is Kind.TEXT
    draft.given = replace(
        _with_words(replace(stocked, name=own.name, aliases=own.aliases), stocked),
        kind=own.kind if stocked.kind is Kind.TEXT else stocked.kind,
        instances=(*stocked.instances, *own.instances) if stocked.kind in WORDS else (),
        many=own.many and stocked.kind in WORDS,
    )


def _with_words(attribute: Attribute, other: Attribute) -> Attribute:
    named = [Alias(" ".join(label_words(other.name)))] if other.name != attribute.name else []
    return replace(attribute, aliases=(*attribute.aliases, *named, *other.aliases))
