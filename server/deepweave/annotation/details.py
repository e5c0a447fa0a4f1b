"""Adds to a list's records what their detail pages say."""

from __future__ import annotations

from dataclasses import replace

from deepweave.annotation.pipeline import Method, analyse
from deepweave.annotation.results import AnnotatedRecord, Annotation, Value
from deepweave.annotation.typed import ELLIPSES
from deepweave.ontology import Ontology, words_of
from deepweave.pages import Page
from deepweave.records import Context, Form
from deepweave.values import DERIVED_KINDS, Kind

_PLAIN_LINK = "url"
_OPENING = 3  # words of a name


def link_of(record: AnnotatedRecord, ontology: Ontology | None) -> str | None:
    names = (
        [each.name for each in ontology.attributes if each.kind is Kind.LINK] if ontology else [_PLAIN_LINK]
    )
    return next((str(value.typed) for name in names[:1] for value in record.values.get(name, ())), None)


def with_details(
    page: Page, annotation: Annotation, ontology: Ontology | None, min_confidence: float
) -> Annotation:
    if not page.details:
        return annotation
    method = Method(form=Form.DETAIL)

    def completed(record: AnnotatedRecord) -> AnnotatedRecord:
        if not (detail := page.details.get(link_of(record, ontology) or "")):
            return record
        found = analyse(Context.of(detail, ontology), min_confidence, method).annotation.records
        return _merged(record, found[0], ontology) if len(found) == 1 else record

    return replace(annotation, records=tuple(map(completed, annotation.records)))


def _merged(listed: AnnotatedRecord, detail: AnnotatedRecord, ontology: Ontology | None) -> AnnotatedRecord:
    """The list's values stand, unless it cuts them short: a whole column is surer than one page."""
    own = dict(detail.values)
    headline = ontology.headline.name if ontology and ontology.headline else ""
    called = listed.values[headline][0].shown if headline in listed.values else listed.text
    if headline in own and not _shares_words(str(own[headline][0].typed), called):
        del own[headline]  # the site's name, or that of another thing
    # Where a thing is sold out, its link may lead to the home page or to something like it.
    facts = [name for name in own.keys() & listed.values.keys() if _is_fact(name, ontology)]
    agreeing = sum(own[name][0].typed == listed.values[name][0].typed for name in facts)
    if headline not in own and (2 * agreeing <= len(facts) if ontology else not agreeing):
        return listed
    values = dict(listed.values)
    for name, found in own.items():
        if name not in values or _is_cut_short(values[name], found):
            values[name] = tuple(replace(value, node=None) for value in found)  # not of the list's page
    order = ontology.by_name if ontology else values
    return replace(listed, values={name: values[name] for name in order if name in values})


def _is_cut_short(listed: tuple[Value, ...], whole: tuple[Value, ...]) -> bool:
    text = str(listed[0].typed)
    if text.endswith(ELLIPSES):
        return str(whole[0].typed).startswith(text.rstrip(".… "))
    return {value.typed for value in listed} < {value.typed for value in whole}


def _is_fact(name: str, ontology: Ontology | None) -> bool:
    return not ontology or ontology.by_name[name].kind not in DERIVED_KINDS


def _shares_words(name: str, text: str) -> bool:
    """By its opening, since a list cuts names short."""
    opening = set(words_of(name)[:_OPENING])
    return 2 * len(opening & set(words_of(text))) > len(opening)
