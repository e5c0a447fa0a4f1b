"""Cuts a text into pieces, which may overlap."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter

from deepweave.annotation.pieces import EDGES, KNOWN, MATCH, RUN, SEQUEL, WHOLE, Piece, trim
from deepweave.ontology import Hit, Known, Lexicon
from deepweave.values import NAMED_KINDS, Kind, Mention, find_mentions, fold, is_year, person_likeness

_STRONG_SEPARATOR = re.compile(r"[|•·¦»→()\[\]（）【】]| [-–—/>~]+(?= )|--|\. (?=\d)")
_WEAK_SEPARATOR = re.compile(r"[,;，、/]|(?<=\w{3})\. ")
_SEPARATOR = re.compile(f"{_STRONG_SEPARATOR.pattern}|{_WEAK_SEPARATOR.pattern}")
_GAP = EDGES + "().[]（）"
_SPLIT_CENTS = re.compile(r"\d[\d.,]{0,12} \d\d")
_MINUTES = re.compile(r"[1-5]\dm")  # as beside "1h 20m"; in another domain they are metres
_NO_CENTS = re.compile(r"\d,[-–]")
_NEXT_WORD = re.compile(r" ([^\W_][\w-]*)")
_LONGEST_CUT = 600
_LONGEST_RUN = 200
_LAST_RUN = 300  # further into a text, words are prose
_LONGEST_SCANNED = 5000


def _continues_a_name(text: str, start: int) -> bool:
    """Whether a word is a later part of a proper name, like "Publishers" in "Acme Publishers"."""
    return text[start].isupper() and start > 1 and text[start - 1] == " " and text[start - 2].isalpha()


def _between(text: str, start: int, end: int, holes: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    for hole_start, hole_end in [*sorted(holes), (end, end)]:
        if hole_start > start and hole_start <= end:
            span = trim(text, start, hole_start)
            if sum(map(str.isalpha, text[span[0] : span[1]])) > 1:
                yield span
        start = max(start, hole_end)


def _has_durations(lexicon: Lexicon) -> bool:
    return any(attribute.kind is Kind.DURATION for attribute in lexicon.ontology.attributes)


def _mentions(text: str, head: str, lexicon: Lexicon) -> list[Mention]:
    if _MINUTES.fullmatch(head) and _has_durations(lexicon) and not lexicon.units.exact("m"):
        return [Mention(Kind.DURATION, 0, len(head))]
    if _SPLIT_CENTS.fullmatch(head):
        return [Mention(Kind.DECIMAL, 0, len(head))]
    mentions = []
    gap = len(text) - len(text.lstrip())  # after a label
    for kind, first, last in find_mentions(text[gap:_LONGEST_SCANNED].rstrip()):
        start, end = first + gap, last + gap
        if (end <= _LONGEST_CUT and kind is not Kind.LINK) or kind in (Kind.MONEY, Kind.ISBN):
            is_amount = kind is Kind.DECIMAL and _NO_CENTS.search(text, start, end + 2)  # "179,-"
            mentions.append(Mention(Kind.MONEY if is_amount else kind, start, end))
    return mentions


@lru_cache(maxsize=20_000)
def cut(text: str, lexicon: Lexicon, with_runs: bool = True) -> tuple[Piece, ...]:
    return _Cutter(text, lexicon).pieces(with_runs)


class _Cutter:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text
        self.attributes = lexicon.ontology.by_name
        head = text[:_LONGEST_CUT].rstrip()
        self.whole = trim(text, 0, len(text))
        self.mentions = _mentions(text, head, lexicon)
        self.aliases = [hit for hit in lexicon.aliases.find(head) if not _continues_a_name(head, hit.start)]
        self.units = lexicon.units.find(head) if self.mentions else []
        self.matches = [
            (name, *match.span(1 if pattern.groups else 0))
            for name, pattern in lexicon.patterns
            for match in pattern.finditer(head)
        ]
        self.instances: list[Hit[Known]] = []
        self.choices: list[Hit[Known]] = []
        for hit in lexicon.instances.find(head):
            if self._is_plausible(hit):
                self.instances.append(hit)
                if any(self._kind(meaning.attribute) is Kind.CHOICE for meaning in hit.meanings):
                    self.choices.append(hit)

    def _kind(self, attribute: str) -> Kind:
        return self.attributes[attribute].kind

    def _is_plausible(self, hit: Hit[Known]) -> bool:
        """Not part of a longer word or a typed value, nor an ordinary word that a code happens to spell."""
        text, spelled = self.text, self.text[hit.start : hit.end]
        previous = self.instances[-1] if self.instances else None
        after_another = previous is not None and previous.end + 1 >= hit.start
        glued = text[max(0, hit.start - 1) : hit.start]
        if glued.isascii() and glued.isalnum() and not (after_another or len(spelled) > 3):
            return False
        is_slight = (len(spelled) < 2 or spelled.isdigit()) and all(m.instance.broader for m in hit.meanings)
        if is_slight and not (after_another or hit.start == 0):
            return False
        if len(spelled) <= 3 and spelled.isalpha() and not (spelled.isupper() and spelled.isascii()):
            codes = all(
                m.instance.value.isupper() and self._kind(m.attribute) is Kind.PLACE for m in hit.meanings
            )
            if codes and any(m.instance.value == fold(spelled).upper() for m in hit.meanings):
                return False
        return not any(
            m.start < hit.end
            and hit.start < m.end
            and (m.kind is not Kind.DECIMAL or m.end > hit.end or m.start < hit.start)
            for m in self.mentions
        )

    def _spans(self, with_runs: bool) -> Iterator[tuple[str, int, int]]:
        if self.whole[0] >= self.whole[1]:
            return
        yield WHOLE, *self.whole
        for kind, start, end in self.mentions:
            # Neither the "1928" of "KL 1928" nor the postal code of "28111 Bremen" is a number of its own.
            if not self.matches or not any(
                first <= start and end <= last and (first < start or self._kind(name) is Kind.PLACE)
                for name, first, last in self.matches
            ):
                yield kind, start, end
        if with_runs and self._may_have_runs():
            for start, end in self._runs():
                yield RUN, start, end
        for hit in self.instances:
            yield KNOWN, hit.start, hit.end
        for hit in self.instances:
            if (word := _NEXT_WORD.match(self.text, hit.end)) and self._has_narrower(hit):
                yield SEQUEL, *word.span(1)
        for _, start, end in self.matches:
            yield MATCH, start, end

    def _may_have_runs(self) -> bool:
        if self.mentions:
            return self.mentions[0][1:] != self.whole
        return bool(self.aliases or self.choices or self.matches or _SEPARATOR.search(self.text))

    def _runs(self) -> Iterator[tuple[int, int]]:
        text, limit = self.text, min(len(self.text), _LAST_RUN)
        holes = [m.span() for m in _STRONG_SEPARATOR.finditer(text, 0, limit)]
        holes += [
            (m.start, m.end) for m in self.mentions if m.kind is not Kind.DECIMAL or m.end - m.start > 2
        ]
        inner = list(_between(text, 0, limit, holes))
        if known := [hit[:2] for hit in self.choices] + [match[1:] for match in self.matches]:
            inner += _between(text, 0, limit, holes + known)
        for start, end in dict.fromkeys([self.whole, *inner]):
            if end - start > _LONGEST_RUN:
                continue
            for run in self._around_aliases(start, end) if self.aliases else [(start, end)]:
                yield run
                if (start, end) in inner and (
                    commas := [m.span() for m in _WEAK_SEPARATOR.finditer(text, *run)]
                ):
                    yield from _between(text, *run, commas)
                    if len(commas) > 1 or len(inner) > 1:
                        yield from _between(text, *run, commas[-1:])

    def _has_narrower(self, hit: Hit[Known]) -> bool:
        """Whether an unknown word after this instance may be a narrower one: a new model after its make."""
        names = {meaning.attribute for meaning in hit.meanings}
        leads = any(a.follows in names and a.kind is Kind.CHOICE for a in self.attributes.values())
        return leads and not any(other.start == hit.end + 1 for other in self.instances)

    def _around_aliases(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """A run, and the same without an alias that opens, divides or closes it: "Dune by Frank Herbert"."""
        yield start, end
        inside = [hit for hit in self.aliases if start <= hit.start and hit.end <= end]
        naming = [hit for hit in inside if any(self._kind(name) in NAMED_KINDS for name in hit.meanings)]
        if inside and inside[0].start == start and inside[0] not in naming:
            naming.insert(0, inside[0])
        for hit in naming[:2]:
            if hit.start > start and person_likeness(self.text[start:end]) > 0.6:
                return  # the "de" of "Miguel de Cervantes"
            yield from _between(self.text, start, end, [hit[:2]])
            start = hit.end

    def _introduces(self, alias: Hit[str], after_a_number: bool) -> bool:
        """Whether an alias has something after it to name: the "Save" of "Was $9 Save $2"."""
        if after_a_number:
            return any(0 <= m.start - alias.end <= 2 and m.kind is Kind.MONEY for m in self.mentions)
        return self.text[alias.end :].lstrip()[:1].isalnum()

    def _bound(self, edge: int, direction: int) -> str:
        """What lies beside a run, past the punctuation: nothing, a typed value, a known value, or words."""
        side = self.text[:edge].rstrip(_GAP) if direction < 0 else self.text[edge:].lstrip(_GAP)
        if not side:
            return ""
        at = len(side) - 1 if direction < 0 else len(self.text) - len(side)
        for kind, start, end in self.mentions:
            if start <= at < end:
                return Kind.DECIMAL if kind is Kind.DATE else kind
        return "member" if self.choices and any(h.start <= at < h.end for h in self.choices) else "words"

    def pieces(self, with_runs: bool) -> tuple[Piece, ...]:
        pieces: dict[tuple[int, int, str], Piece] = {}
        ordinals: dict[tuple[str, ...], int] = {}
        for form, start, end in self._spans(with_runs):
            # A known value has a column of its own, wherever it stands in a longer text.
            apart = isinstance(form, Kind) or (form in (KNOWN, SEQUEL) and (start, end) != self.whole)
            if (key := (start, -end, form if apart else "")) not in pieces:
                pieces[key] = self._piece(form, start, end, ordinals)
        return tuple([pieces[key] for key in sorted(pieces, key=itemgetter(0, 1))])

    def _piece(self, form: str, start: int, end: int, ordinals: dict[tuple[str, ...], int]) -> Piece:
        text, is_typed = self.text, False
        holds: list[str] = []
        for kind, first, last in self.mentions:
            is_typed = is_typed or (first <= start and end <= last)
            if start <= first and last <= end:
                holds.append(kind)
        matches: tuple[str, ...] = ()
        for name, first, last in self.matches:
            if (first, last) == (start, end):
                matches += (name,)
            elif start < first and last <= end:
                holds.append(MATCH)
        known, spells = self._known(start, end) if self.instances else ((), False)
        before, after = self._aliases_beside(form, start, end) if self.aliases else ((), ())
        units = self._units_after(end) if self.units else ()
        series: tuple[str, ...] = (form,)
        if form == KNOWN and known:
            series += (known[0].attribute,)
        elif form == RUN:
            series += (self._bound(start, -1), self._bound(end, 1))
        elif form is Kind.DECIMAL:
            series += (units[0].attribute if units else Kind.YEAR * is_year(text[start:end]),)
        ordinals[series] = ordinal = ordinals.get(series, 0) + 1
        shows = known, spells, matches, frozenset(holds), before, after, units
        return Piece(form, start, end, text[start:end], *shows, (*series, str(ordinal)), is_typed)

    def _known(self, start: int, end: int) -> tuple[tuple[Known, ...], bool]:
        """The instances in a stretch, and whether it is one of them and nothing else."""
        text, held = self.text, [hit for hit in self.instances if start <= hit.start and hit.end <= end]
        if len(held) == 1:
            return held[0].meanings, not (text[start : held[0].start] + text[held[0].end : end]).strip(_GAP)
        return tuple([meaning for hit in held for meaning in hit.meanings]), False

    def _aliases_beside(self, form: str, start: int, end: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        before: tuple[str, ...] = ()
        for hit in self.aliases:
            if hit.end <= start and not self.text[hit.end : start].strip(_GAP):
                before = hit.meanings
            elif end <= hit.start and not self.text[end : hit.start].strip(" /(（["):
                return before, () if self._introduces(hit, isinstance(form, Kind)) else hit.meanings
        return before, ()

    def _units_after(self, end: int) -> tuple[Known, ...]:
        beside = (h for h in self.units if end <= h.start <= end + 1 and not self.text[end : h.start].strip())
        return next((hit.meanings for hit in beside), ())
