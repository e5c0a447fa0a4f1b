"""Reads an ontology's identifiers and keys from records, in a form in which they can be compared."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from pyoxigraph import NamedNode

from deepweave.integration.entities.profiles import Profile, Trait, candidates, compare
from deepweave.integration.likeness import LASTING, short_hash, untracked
from deepweave.integration.literals import LINKS
from deepweave.integration.marks import offer_role
from deepweave.ontology import Attribute, Ontology, lexicon_of, load_cues, words_of
from deepweave.values import CHECKED_CODES, Kind

Values = Mapping[str, Sequence[str]]  # a record's, by attribute

_WORDED = frozenset((Kind.NAME, Kind.TEXT, Kind.PERSON, Kind.ORGANIZATION, Kind.PLACE))
_SUPPORTING = (LASTING | {Kind.CHOICE}) - CHECKED_CODES - {Kind.CODE, Kind.NAME}  # a code may be a shop's own
_BRACKETED = re.compile(r"[(\[（【]([^()\[\]（）【】]*)[)\]）】]")
_SUBTITLE = re.compile(r"[:;：|]| [-–—] ")
_SIGNS = str.maketrans({"+": " plus ", "™": " ", "'": "", "’": ""})
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th|ème|ª|º)\b", re.IGNORECASE)
_SHARP = re.compile(r"(?<=\w)#")


class Keys:
    """An ontology's keys. If it names none, the headline is the main one, and lasting values support it."""

    def __init__(self, ontology: Ontology) -> None:
        attributes = ontology.attributes
        self._ontology, self._lexicon = ontology, lexicon_of(ontology)
        self.attribute_names = {NamedNode(ontology.namespace + each.name): each.name for each in attributes}
        self._identifiers = [[each] for each in attributes if each.identifies or each.kind in CHECKED_CODES]
        self._identifiers += filter(None, [[each for each in attributes if each.identifies_jointly]])
        headline = [ontology.headline] if ontology.headline else []
        self._main = [each for each in attributes if each.key == "main"] or headline
        self._supporting = [each for each in attributes if each.key == "supporting"]
        if not any(each.key for each in attributes):
            self._supporting = [a for a in attributes if a.kind in _SUPPORTING and not offer_role(a)]
        self._supporting = [each for each in self._supporting if each not in self._main]
        self._padding = {each.name: _padding(each) for each in self._supporting}
        self._units = {a.name: unit.name for a in attributes if (unit := ontology.unit(a.name))}
        self._terms = [a.name for a in attributes if offer_role(a) in ("condition", "seller")]
        self._compared = [a.name for a in attributes if a.kind not in LINKS]
        self._lasting = [
            a.name
            for a in attributes
            if a.kind in LASTING | {Kind.CHOICE} and offer_role(a) != "availability"
        ]

    def profiles(self, records: Sequence[Values]) -> list[Profile]:
        """Those of one page. What it lists twice is two things, unless the seller or condition differs."""
        profiles = [self._profile(each) for each in records]
        terms = defaultdict[Profile, list[tuple[str, ...]]](list)
        for profile, record in zip(profiles, records, strict=True):
            terms[profile].append(_picked(record, self._terms))
        twins = set()
        for one, other in candidates(terms):
            if one is other:
                is_twice = len(set(terms[one])) < len(terms[one])
            else:
                is_twice = not (set(terms[one]).isdisjoint(terms[other]) or compare(one, other).differ)
            if is_twice and not (one.identifiers and other.identifiers):
                twins |= {one, other}
        return [each._replace(has_twin=True) if each in twins else each for each in profiles]

    def listings(self, records: Sequence[Values]) -> Iterator[tuple[str, str]]:
        """What tells each record of a page from its source's other offers, today and later; and its variant.

        Without a link of its own, a record that has other values may be another seller's listing.
        """
        linking = [each.name for each in self._ontology.attributes if each.kind is Kind.LINK][:1]
        links = untracked(["".join(_picked(each, linking)) for each in records])
        uses, seen = Counter(links), Counter[tuple[str, ...]]()
        headline = [self._ontology.headline.name] if self._ontology.headline else []
        for record, link in zip(records, links, strict=True):
            # A link alone may only name a place in the list, as /result/3 does.
            name = _picked(record, headline) if link and uses[link] == 1 else ()
            values = (*name, *_picked(record, self._terms)) if name else _picked(record, self._lasting)
            listing = (link, *words_of(" ".join(values)))
            seen[listing] += 1
            # A record with nothing lasting is the same offer only as long as all of it is the same.
            offer = short_hash(*listing, seen[listing], "" if any(listing) else sorted(record.items()))
            yield offer, "" if link and uses[link] == 1 else short_hash(_picked(record, self._compared))

    def _profile(self, record: Values) -> Profile:
        identifiers = tuple(
            (" and ".join(each.name for each in group), value)
            for group in self._identifiers
            if group[0].name in record
            for value in _identifying(group, record)
        )
        traits: list[Trait] = []
        named: dict[str, list[str]] = {}
        blocks = {""}
        for attribute in self._main:
            texts = record.get(attribute.name, ())
            if attribute.kind is Kind.NAME and texts:
                texts = [self._without_keys(texts[0], named)]
            trait = self._trait(attribute, texts, record, is_main=True, is_in_name=False)
            forms = _name_blocks(texts[0]) if attribute.kind is Kind.NAME and texts else {trait[2:4]}
            blocks = {short_hash(block, form) for block in blocks for form in forms if trait.values}
            traits.append(trait)
        if not traits or not blocks:
            return Profile(identifiers, (), ())
        for attribute in self._supporting:
            if texts := record.get(attribute.name) or named.get(attribute.name, ()):
                is_in_name = attribute.name in named and attribute.kind is not Kind.CHOICE
                traits.append(self._trait(attribute, texts, record, is_main=False, is_in_name=is_in_name))
        return Profile(identifiers, tuple(sorted(blocks)), tuple(each for each in traits if each.values))

    def _trait(
        self, attribute: Attribute, texts: Sequence[str], record: Values, *, is_main: bool, is_in_name: bool
    ) -> Trait:
        name = attribute.name
        unit = "".join(record.get(self._units[name], ())) if name in self._units else ""
        return _trait(name, attribute.kind, tuple(texts), self._padding.get(name), unit, is_main, is_in_name)

    def _without_keys(self, name: str, named: dict[str, list[str]]) -> str:
        """Move supporting values, such as "2nd Edition" or "(Paperback)", from a name to `named`."""
        supporting = self._padding.keys()
        for attribute, pattern in self._lexicon.patterns:
            if attribute in supporting and (found := pattern.search(name)) and found.start():
                named[attribute] = [found[1 if pattern.groups else 0] or found[0]]
                name = name.replace(found[0], " ")
        for bracket in _BRACKETED.finditer(name):
            for known in self._lexicon.instances.exact(bracket[1]):
                if known.attribute in supporting:
                    named[known.attribute] = [known.instance.value]
                    name = name.replace(bracket[0], " ")
        return name


def _padding(attribute: Attribute) -> frozenset[str]:
    """Words that many values hold, and some leave out: Press in a publisher, Edition in an edition."""
    labels = [alias.text for alias in attribute.aliases] if attribute.kind is Kind.TEXT else []
    phrases = [*labels, *attribute.markers] if attribute.kind in (Kind.TEXT, Kind.ORGANIZATION) else []
    return frozenset(word for phrase in phrases for word in words_of(phrase))


def _picked(record: Values, names: Sequence[str]) -> tuple[str, ...]:
    return tuple([value for name in names if name in record for value in sorted(record[name])])


def _identifying(group: list[Attribute], record: Values) -> list[str]:
    """Each value of a lone identifier, or all of a joint one as one value."""
    parts = [sorted({_plain(text, each.kind) for text in record.get(each.name, ())} - {""}) for each in group]
    if len(group) == 1:
        return parts[0]
    for attribute, values in zip(group, parts, strict=True):
        # Many airlines have a flight 117, and a month has many days.
        is_bare = attribute.kind is Kind.CODE and any(map(str.isdigit, values))
        is_rough = attribute.kind is Kind.DATE and any(value.count("-") < 2 for value in values)
        if not values or is_bare or is_rough:
            return []
    return [" ".join(value for values in parts for value in values)]


@lru_cache(maxsize=10_000)
def _trait(
    name: str, kind: Kind, texts: tuple[str, ...], padding: frozenset[str] | None, unit: str, *roles: bool
) -> Trait:
    values = {_plain(text, kind) for text in texts}
    if padding:
        values = {" ".join([w for w in value.split() if w not in padding]) or value for value in values}
    return Trait(name, kind.value, tuple(sorted(values - {""})), unit, *roles)


def _plain(text: str, kind: Kind) -> str:
    if kind is Kind.GTIN:
        return text.lstrip("0").zfill(13)  # a UPC is an EAN without its leading zero
    if kind is Kind.CODE:
        words = words_of(text)
        return "".join((*words[:-1], *(word.lstrip("0") or "0" for word in words[-1:]))).upper()
    if kind is Kind.CHOICE:
        return "".join(words_of(text))
    if kind not in _WORDED:
        return text
    words = words_of(text) if kind is Kind.PERSON else _words(text)
    return " ".join(words)


@lru_cache(maxsize=256)  # a name is asked for several times running
def _words(text: str) -> tuple[str, ...]:
    text = _ORDINAL_ENDING.sub("", _SHARP.sub(" sharp ", text.translate(_SIGNS)))
    words, meanings = words_of(text), _meanings()
    start = len(words) > 1 and meanings.get(words[0]) == "article"
    kept = [(word, meanings.get(word, "")) for word in words[start:]]
    spelled = (cue.removeprefix("ordinal") if "ordinal" in cue else w for w, cue in kept if cue != "filler")
    return tuple(spelled) or words


def _name_blocks(name: str) -> set[object]:
    """The name without its brackets, and without its subtitle too. Both keep its numbers, in their order."""
    whole = _BRACKETED.sub(" ", name)
    numbers = tuple(filter(str.isdigit, _words(whole)))
    parts = {_words(whole), _words(_SUBTITLE.split(whole, maxsplit=1)[0])}
    return {(*sorted(set(words)), numbers) for words in parts if words}


@cache
def _meanings() -> dict[str, str]:
    cues = load_cues("integration/cues")
    return {words_of(word)[0]: cue for cue in sorted(cues) for word in cues[cue] if len(words_of(word)) == 1}
