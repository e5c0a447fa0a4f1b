"""How strongly a field's label, name and options speak for each attribute."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from deepweave.forms.cues import DATE_PARTS, is_only, phrases_of, trimmed
from deepweave.forms.dates import stated_spelling
from deepweave.forms.model import Field, Form
from deepweave.forms.spans import NUMBERS, ORDERED
from deepweave.forms.viewpoints import keywords_of
from deepweave.forms.wording import AROUND, bare_label, choices_of, name_words, unhedged
from deepweave.ontology import Ontology, lexicon_of, split_humps, words_of
from deepweave.values import Kind, find_mentions

_UNASKED = frozenset({Kind.LINK, Kind.IMAGE})
_KINDS_OF_TYPE: dict[str, Iterable[Kind]] = {
    "time": {Kind.TIME},
    "range": NUMBERS | {Kind.YEAR},
    "number": ORDERED | {Kind.CODE, Kind.ISBN},
}
_RUN_IN_END = re.compile(r"^(min|max|from)(?=\w{3})|(?<=\w{3})(min|max|from|von|bis)$|(?<=^\w)(min|max)$")
_PLAIN_TO_SEE = (Kind.MONEY, Kind.TIME, Kind.DATE)
_MOST_OPTIONS = 60
_LEAST = 1.5


class Meanings:
    def __init__(self, form: Form, ontology: Ontology) -> None:
        self.ontology = ontology
        self.hints = form.hints
        self._lexicon = lexicon_of(ontology)
        self._keywords = keywords_of(form)

    def of_field(self, field: Field, is_date: bool = False) -> dict[str, float]:
        """Scores by attribute, of those that are likely at all."""
        is_date = is_date or bool(stated_spelling(field, self.hints))
        options = [] if is_date else [option.text for option in choices_of(field)[:_MOST_OPTIONS]]
        listed = Counter(name for text in options for name in self._listing(text))
        scores = defaultdict(
            float, {k: 4.5 * n / len(options) for k, n in listed.items() if 2 * n >= len(options)}
        )
        texts = [
            (4.0, "" if field.is_switch else field.label),
            (2.5, "" if field.is_switch or field.heading == field.label else field.heading),
            (2.0, field.controls[0].get("placeholder")),
            (3.0, self.name_of(field)),
        ]
        for weight, text in texts:
            for name, share in self.of_text(trimmed(text, *DATE_PARTS) if is_date else text).items():
                scores[name] += weight * share
        kinds = {Kind.DATE} if is_date else _kinds(field, options)
        fitting = {
            each.name: each for each in self.ontology.attributes if each.kind in kinds or listed[each.name]
        }
        # Dates or amounts that nothing names are those that records most often have.
        if len(kinds) == 1 and fitting and fitting.keys().isdisjoint(scores):
            scores[max(fitting, key=lambda name: fitting[name].probability)] = _LEAST
        # "Depart" asks for a day sooner than for a time or a place.
        return {
            name: score + fitting[name].probability / 4 + (fitting[name].kind is Kind.DATE) / 4
            for name, score in scores.items()
            if score >= _LEAST and name in fitting
        }

    def of_text(self, text: str) -> dict[str, float]:
        """1 for an attribute that the text names, and less for one that is only part of it."""
        aliases = self._lexicon.aliases
        bare = _without_ends(bare_label(text))
        for spelling in (text, bare_label(text), bare):
            if names := aliases.exact(spelling):
                # "From" and "only" stand before a price in results, but no form asks for a price by them.
                is_telling = _is_telling(spelling)
                return {n: 1 for n in names if is_telling or self.ontology.by_name[n].kind is Kind.PLACE}
        words = words_of(bare)
        return {
            name: 0.6
            for hit in aliases.among(words)
            for name in hit.meanings
            if 2 * (hit.end - hit.start) >= len(words) and _is_telling(" ".join(words[hit.start : hit.end]))
        }

    def named_by(self, text: str) -> list[str]:
        """The attributes that the whole text names."""
        return [name for name, share in self.of_text(text).items() if share == 1]

    def listed_in(self, field: Field) -> tuple[str, ...]:
        """The attributes that a box invites, as in "Title, author or ISBN"."""
        control = field.controls[0]
        text = " | ".join((field.label, control.get("placeholder"), control.get("title"), control.value))
        hits = (hit for hit in self._lexicon.aliases.find(text) if _is_telling(text[hit.start : hit.end]))
        names = (hit.meanings[0] for hit in hits)
        return tuple(
            dict.fromkeys(n for n in names if self.ontology.by_name[n].kind not in ORDERED | _UNASKED)
        )

    def name_of(self, field: Field) -> str:
        words = name_words(field, self._keywords)
        return " ".join(_RUN_IN_END.sub(lambda end: f" {end[0]} ", word).strip() for word in words)

    def _listing(self, option: str) -> set[str]:
        known = self._lexicon.instances.exact
        found = known(option) or known(unhedged(option))
        return {each.attribute for each in found if not option.isdigit()}


def _is_telling(phrase: str) -> bool:
    return not is_only(phrase, *AROUND, "end")


def _kinds(field: Field, options: list[str]) -> set[Kind]:
    shown = Counter(mention.kind for text in options for mention in find_mentions(text)[-1:])
    if typed := {kind for kind in _PLAIN_TO_SEE if 2 * shown[kind] > len(options)}:
        return typed
    kinds = set(_KINDS_OF_TYPE.get(field.type, Kind)) - _UNASKED
    return kinds - ORDERED if options and not shown else kinds


def _without_ends(text: str) -> str:
    words = list(words_of(split_humps(text)))
    for hit in reversed(phrases_of("ranges").among(tuple(words))):
        del words[hit.start : hit.end]
    return " ".join(words)
