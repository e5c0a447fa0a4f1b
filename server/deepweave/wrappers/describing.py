"""A wrapper in words, and its XPath in the forms that other tools take."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from deepweave.wrappers.model import Field, RecordRule, Wrapper
from deepweave.wrappers.selectors import css_of

RECORDS = ""  # in `Wrapper.xpaths`, the key of the records' XPath, to which the fields' are relative
_NO_XPATH = "none gave the same values in lxml"
_SOURCES = {
    "text": "a run of text",
    "phrase": "a run of text with its inline markup",
    "whole": "an element's whole text",
}


def described(wrapper: Wrapper) -> Iterator[str]:
    rule = wrapper.records
    yield from _facts(
        "",
        site=wrapper.site,
        domain=wrapper.domain,
        records=_records(rule) if rule else "one a page",
        XPath=rule and wrapper.xpaths.get(RECORDS, _NO_XPATH),
        browser=_browser(wrapper),
        F1=f"{wrapper.f1:.2f}, cross-validated on the examples' pages",
    )
    for field in wrapper.fields:
        yield from ("", f"{field.name}: {_nature(field)}")
        yield from _facts(
            "  ",
            at=" or ".join(map(css_of, field.paths)),
            takes=_SOURCES.get(field.source, f"the attribute {field.source[1:]}"),
            part=not field.cut.is_whole and str(field.cut),
            learner=field.model.learner,
            signs=", ".join(field.model.explain(field.name)),
            XPath=wrapper.xpaths.get(field.name, _NO_XPATH),
        )


def _records(rule: RecordRule) -> str:
    paths = " or ".join(map(css_of, rule.paths))
    return f"up to {rule.siblings} siblings around each {rule.anchor}, in {paths}" if rule.anchor else paths


def _nature(field: Field) -> str:
    traits = (
        field.kind,
        field.many and "several values",
        not field.required and "optional",
        field.unit and f"with {field.unit}",
    )
    return ", ".join(trait for trait in traits if trait)


def _browser(wrapper: Wrapper) -> str:
    if wrapper.reads_styles:
        return "needed, since a field goes by its computed style"
    return (
        "used, to find the fields by their looks if the markup changes"
        if wrapper.needs_styles
        else "not needed"
    )


def _facts(indent: str, **facts: object) -> Iterator[str]:
    return (f"{indent}{name:8} {fact}" for name, fact in facts.items() if fact)


def xpath_export(wrapper: Wrapper) -> dict[str, Any]:
    names = [field.name for field in wrapper.fields]
    return {
        "records": wrapper.xpaths.get(RECORDS),
        "fields": {name: wrapper.xpaths[name] for name in names if name in wrapper.xpaths},
        "left_out": [name for name in names if name not in wrapper.xpaths],
    }


def scrapy_callback(wrapper: Wrapper) -> str:
    """Python source. All that comes from the wrapper is inside string literals."""
    values = [
        f"            {field.name!r}: record.xpath({path!r}).{'getall()' if field.many else 'get() or None'},"
        for field in wrapper.fields
        if (path := wrapper.xpaths.get(field.name))
    ]
    loop = f"    for record in response.xpath({wrapper.xpaths.get(RECORDS)!r}):"
    return "\n".join(["def parse(self, response):", loop, "        yield {", *values, "        }"])
