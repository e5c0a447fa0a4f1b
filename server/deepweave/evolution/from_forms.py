"""Attributes from search forms: the fields of different sites that ask the same thing become one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from deepweave.annotation.kinds import WORDS, kind_of
from deepweave.annotation.stock import stock, stock_called
from deepweave.evolution.form_questions import Question, questions_of
from deepweave.evolution.naming import attribute_name, free_name
from deepweave.forms import search_forms
from deepweave.ontology import (
    Alias,
    Attribute,
    Instance,
    Ontology,
    builtin_domains,
    lexicon_of,
    load_ontology,
    words_of,
)
from deepweave.pages import Page
from deepweave.values import Kind

_MOST_INSTANCES = 2000
_LONGEST_INSTANCE = 60


@dataclass(eq=False)
class _Group:
    """Questions that mean the same."""

    questions: list[Question]
    forms: set[int]

    def phrases(self) -> Iterator[str]:
        return (text for each in self.questions for text in (each.label, each.name) if text)

    def is_sure(self) -> bool:
        return len(self.forms) > 1 or any(each.label or each.is_name_sure for each in self.questions)

    def labels(self) -> list[str]:
        return [question.label for question in self.questions if question.label]

    def options(self) -> list[str]:
        return [option for question in self.questions for option in question.options]


def attributes_from_forms(pages: Iterable[Page]) -> tuple[Attribute, ...]:
    """The most widespread first. A form that several pages repeat counts once."""
    domains = [load_ontology(name) for name in builtin_domains()]

    def is_known(phrase: str) -> bool:
        return any(_meaning(phrase, ontology) for ontology in (stock(), *domains))

    forms = dict.fromkeys(
        tuple(questions_of(form, is_known)) for page in pages for form in search_forms(page)
    )
    groups = [_Group([question], {number}) for number, form in enumerate(forms) for question in form]
    thesaurus = _thesaurus(groups, domains)
    groups = _joined(groups, lambda group: map(_stem, group.labels()))
    groups = _joined(groups, lambda group: [each.name for each in _meanings(group, thesaurus)])
    groups = _joined(groups, lambda group: map(_stem, group.phrases()))
    groups = [group for group in _joined_by_options(groups) if group.is_sure()]
    attributes: dict[str, Attribute] = {}
    for group in sorted(groups, key=lambda group: -len(group.forms)):
        attribute = _attribute(group, thesaurus)
        if attribute.kind is Kind.NAME and any(each.kind is Kind.NAME for each in attributes.values()):
            attribute = replace(attribute, kind=Kind.TEXT)
        name = free_name(attribute.name, attributes)
        attributes[name] = replace(attribute, name=name)
    return tuple(attributes.values())


def _meaning(phrase: str, ontology: Ontology) -> Attribute | None:
    names = lexicon_of(ontology).aliases.exact(phrase)
    found = ontology.by_name[names[0]] if len(names) == 1 else None
    return found if found and found.kind not in (Kind.LINK, Kind.IMAGE, Kind.UNIT) else None


def _meanings(group: _Group, thesaurus: Ontology) -> list[Attribute]:
    phrases = (question.label or question.name for question in group.questions)
    return [found for phrase in phrases if (found := _meaning(phrase, thesaurus))]


def _thesaurus(groups: list[_Group], domains: list[Ontology]) -> Ontology:
    """A built-in domain's synonyms hold only for forms that have much in common with it."""
    known = [sum(bool(_meanings(group, ontology)) for group in groups) for ontology in domains]
    general = sum(bool(_meanings(group, stock())) for group in groups)
    return domains[known.index(max(known))] if max(known) - general > (len(groups) - general) / 3 else stock()


def _stem(phrase: str) -> str:
    return "".join(words_of(phrase)).removesuffix("s")


def _joined(groups: list[_Group], keys_of: Callable[[_Group], Iterable[Hashable]]) -> list[_Group]:
    by_key: dict[Hashable, list[_Group]] = defaultdict(list)
    kept = []
    for group in groups:
        keys = list(dict.fromkeys(keys_of(group)))
        host = next((other for key in keys for other in by_key[key] if _join(other, group)), group)
        if host is group:
            kept.append(group)
        for key in keys:
            if host not in by_key[key]:
                by_key[key].append(host)
    return kept


def _joined_by_options(groups: list[_Group]) -> list[_Group]:
    worded = {
        group: words
        for group in groups
        if not any(question.is_number for question in group.questions)
        and len(words := set(map(words_of, group.options()))) > 2  # not "yes" and "no"
    }
    listing: dict[tuple[str, ...], list[_Group]] = defaultdict(list)
    gone = set()
    for group, options in worded.items():
        shared = Counter(other for option in sorted(options) for other in listing[option])
        alike = (
            o for o, count in shared.most_common() if count >= max(2, min(len(worded[o]), len(options)) / 2)
        )
        if any(_join(other, group) for other in alike):
            gone.add(group)
        else:
            for option in options:
                listing[option].append(group)
    return [group for group in groups if group not in gone]


def _join(host: _Group, guest: _Group) -> bool:
    """One form does not ask the same thing twice: its origin and its destination share their options."""
    if host.forms & guest.forms and set(host.labels()).isdisjoint(guest.labels()):
        return False
    host.questions += guest.questions
    host.forms |= guest.forms
    return True


def _attribute(group: _Group, thesaurus: Ontology) -> Attribute:
    labels = group.labels() or list(group.phrases())
    uses = Counter(map(_stem, group.phrases()))
    label = max(labels, key=lambda text: (uses[_stem(text)], -len(text.split())))
    kind = _kind(group, label, thesaurus)
    values = [option for option in group.options() if kind in WORDS and len(option) <= _LONGEST_INSTANCE]
    return Attribute(
        attribute_name(label),
        kind,
        aliases=tuple(map(Alias, sorted(_commonest(labels)))),
        instances=tuple(map(Instance, sorted(_commonest(values)[:_MOST_INSTANCES]))),
    )


def _kind(group: _Group, label: str, thesaurus: Ontology) -> Kind:
    if stated := next((question.kind for question in group.questions if question.kind), None):
        return stated
    options, is_number = group.options(), any(question.is_number for question in group.questions)
    if options and is_number:
        return kind_of(options, label)
    known = next(iter(_meanings(group, thesaurus) or stock_called(label)), None)
    if options:
        return known.kind if known and known.kind in WORDS - {Kind.TEXT, Kind.NAME} else Kind.CHOICE
    # A quantity needs its units, which only values show.
    if known and known.kind not in (Kind.CHOICE, Kind.QUANTITY, Kind.UNIT):
        return known.kind
    return Kind.DECIMAL if is_number else Kind.TEXT


def _commonest(texts: list[str]) -> list[str]:
    """Each text once, whatever its letter case, in its usual spelling."""
    spellings: dict[tuple[str, ...], str] = {}
    for text, _ in sorted(Counter(texts).items(), key=lambda each: (-each[1], each[0].isupper())):
        spellings.setdefault(words_of(text), text)
    return list(spellings.values())
