"""Training examples for naming columns: for a record and an attribute, the options and which are right."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from corpus import Labelled, matching

from deepweave.annotation.history import History, Option, naming_order
from deepweave.annotation.table import Table, build_table
from deepweave.annotation.traits import Features
from deepweave.annotation.typed import findings_of
from deepweave.pages import Page
from deepweave.records import Carrier, Context, Form, Ranker, cut_records, rate_readings
from deepweave.values import Kind

MOST_RECORDS = 16
UNLABELLED_WEIGHT = 0.25
# The corpus labels only some attributes. For the others these clues stand in, the strongest first.
TELLING_CLUES = (
    "label",
    "header",
    "embedded as it",
    "unit",
    "instance",
    "pattern",
    "alias after",
    "alias before",
    "class",
)


@dataclass
class Example:
    source: Labelled
    weight: float
    options: list[tuple[str, Features, Features]]  # role, traits and clues
    right: list[bool]  # none where the attribute should stay empty


def examples_of(labelled: Labelled, page: Page, ranker: Ranker) -> list[Example]:
    context, lexicon = Context(page, labelled.lexicon), labelled.lexicon
    rated = rate_readings(context, ranker)
    is_detail = labelled.truth["kind"] == "detail"
    reading = next((r.reading for r in rated if (r.reading.form is Form.DETAIL) == is_detail), None)
    if not (lexicon and reading and (records := cut_records(reading, context, rated))):
        return []
    found = [{"text": record.text} for record in records]
    pairs = [(0, 0)] if is_detail else matching.pair_records(labelled.records, found)
    if 2 * len(pairs) <= len(records):
        return []
    table, history = build_table(records, reading.form, context, lexicon), History()
    pairs = pairs[:: 1 + (len(pairs) - 1) // MOST_RECORDS]
    cases = Counter(
        case
        for true, number in pairs
        for case in _cases(table, number, labelled.records[true], labelled, history)
    )
    scale = (0.3 if labelled.truth.get("derived") else 1.0) / len(pairs)
    return [
        Example(
            labelled,
            scale * count * weight,
            [
                (option.role, option.traits, option.clues | dict.fromkeys(said, 1.0))
                for option, said, _ in options
            ],
            [is_right for _, _, is_right in options],
        )
        for (weight, options), count in cases.items()
    ]


def _cases(table: Table, number: int, truth: dict, labelled: Labelled, history: History) -> Iterator[tuple]:
    """Walk through the attributes as the search does, always taking a right option."""
    present = defaultdict(list)
    for option in table.options:
        if number in option.column.by_record:
            present[option.attribute.name].append(option)
    labels = {
        name: _right_options(options, table, number, truth)
        for name, options in present.items()
        if name in labelled.fields and name not in truth.get("skip", ())
    }
    claimed = {option.column for right in labels.values() for option in right}
    named: list[Option] = []

    def case(weight: float, options: list[Option], right: list[Option]) -> Iterator[tuple]:
        # A column that another attribute took stays in as a wrong option: the search may undo that choice.
        if options:
            yield weight, tuple((o, tuple(history.features(o, named) or ()), o in right) for o in options)

    for attribute in naming_order(table.lexicon.ontology):
        options, name = present.get(attribute.name, []), attribute.name
        if name in labels:
            weight, right = 1.0, labels[name]
            if name in truth["fields"] and not right:
                continue
        elif name in labelled.fields:
            continue
        else:
            weight, right = (
                UNLABELLED_WEIGHT,
                _told_options([o for o in options if o.column not in claimed], table),
            )
            if not right and attribute.probability >= 0.5 and labelled.truth["kind"] == "detail":
                continue
        if not right and attribute.exceeds and labelled.truth["kind"] == "detail":
            # Such pages are full of amounts; only those labelled as something else are surely wrong.
            options = [option for option in options if option.column in claimed]
        yield from case(weight, options, right)
        right = [option for option in right if history.features(option, named) is not None]
        named += right[:1]


def _right_options(options: list[Option], table: Table, number: int, truth: dict) -> list[Option]:
    """Of right options that overlap, the widest: a title with its subtitle, a whole list of authors."""
    right = [option for option in options if _is_right(option, table, number, truth)]
    columns = [option.column for option in right]
    widest = [o for o in right if not any(c.width > o.column.width and c.overlaps(o.column) for c in columns)]
    if options[0].attribute.kind in (Kind.NAME, Kind.PERSON):
        right = widest
    return sorted(
        right, key=lambda o: (o.column.fragments[0].cell.carrier is not Carrier.TEXT, o not in widest)
    )


def _is_right(option: Option, table: Table, number: int, truth: dict) -> bool:
    name, column = option.attribute.name, option.column
    typed = findings_of(column.by_record[number], column, option.attribute, 1.0, table.lexicon)
    if not typed or name not in truth["fields"]:
        return False
    if option.attribute.kind is Kind.PERSON:
        words = {word for t in typed for word in matching.words(t.value)}
        if len(words) > 1 and any(words <= set(matching.words(people)) for people in truth["fields"][name]):
            return True
    found = {"fields": {name: [t.value for t in typed]}, "shown": {name: [t.shown for t in typed]}}
    return matching.is_right(name, found, {"shown": {name: ["unknown"]}} | truth)


def _told_options(options: list[Option], table: Table) -> list[Option]:
    if options and options[0].attribute.kind is Kind.NAME:
        names = [o for o in options if o.traits.get("is whole")]
        return [o for o in names if o.traits.get("at the lead", 0) > 0.5 or "embedded as it" in o.clues]
    for clue in TELLING_CLUES:
        if told := [
            option for option in options if option.clues.get(clue, 0) > 0.5 and _is_clean(option, clue)
        ]:
            return told
    return [option for option in options if option.attribute.kind in (Kind.PERCENT, Kind.VIN)][:1]


def _is_clean(option: Option, clue: str) -> bool:
    """Whether nothing speaks against taking a clue at its word."""
    traits, clues, kind = option.traits, option.clues, option.attribute.kind
    if traits.get("in prose") or traits.get("control") or traits.get("hidden", 0) > 0.5:
        return False
    if clue not in TELLING_CLUES[:3] and ("other: label" in clues or "other: header" in clues):
        return False
    if clue in ("instance", "pattern"):
        return not (
            traits.get("between words") or traits.get("at the lead") or traits.get("an attribute's text")
        )
    if isinstance(option.column.form, Kind):
        return not (kind is Kind.MONEY and "bare number" in clues and clue != "label")
    if "other: is an alias" in clues or traits.get("a stock phrase") or "other: instance" in clues:
        return False
    if clue == "class":
        return kind is Kind.TEXT and bool(traits.get("is whole")) and not traits.get("template text")
    return bool(
        traits.get("closes its cell")
        if clue == "alias before"
        else traits.get("is whole") and clue != "alias after"
    )
