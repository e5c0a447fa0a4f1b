"""Typed values as RDF terms."""

from __future__ import annotations

import re
from decimal import Decimal
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from deepweave.pages import is_on_the_web
from deepweave.store import as_kept, lexical, term
from deepweave.texts import clean_text
from deepweave.values import DECIMAL_KINDS, WHOLE_KINDS, Kind, Scalar

LINKS = frozenset((Kind.LINK, Kind.IMAGE))
DATATYPES = {
    **dict.fromkeys(DECIMAL_KINDS, "decimal"),
    **dict.fromkeys(WHOLE_KINDS, "integer"),
    Kind.TIME: "time",
    Kind.DURATION: "duration",
}

_STRINGS = frozenset(Kind) - {*LINKS, *DATATYPES, Kind.DATE}
_KEPT_AS_WRITTEN = frozenset((term("xsd", "string"), term("xsd", "anyURI")))
_DATE_PRECISIONS = {len("2004"): "gYear", len("2004-06"): "gYearMonth"}
_FRACTION = re.compile(r"-?[0-9]+\.[0-9]+")
_SHORT_NUMBER = re.compile(r"(0|[1-9][0-9]{0,14})(\.[0-9]{1,14})?")
_NOT_IN_IRI = re.compile(r"""[\s<>"{}|\\^`\[\]]|%(?![0-9A-Fa-f]{2})""")


def spelled(value: Scalar) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def canonical(text: str) -> str:
    """A decimal as the store gives it back: 19.9 for 19.90. Any other text stays."""
    return text.rstrip("0").rstrip(".") if _FRACTION.fullmatch(text) else text


def as_stored(value: NamedNode | Literal) -> str:
    """The text of a valid value, as the store gives it back."""
    if isinstance(value, NamedNode) or (datatype := value.datatype) in _KEPT_AS_WRITTEN:
        return value.value
    if datatype == term("xsd", "decimal") and _SHORT_NUMBER.fullmatch(value.value):
        return canonical(value.value)
    return lexical(as_kept(value))


def is_numeric(kind: Kind) -> bool:
    return DATATYPES.get(kind) in ("decimal", "integer")


def rdf_value(value: Scalar, kind: Kind | None) -> NamedNode | Literal:
    """The term for a value of that kind. Whether the value really is one is for the shapes to say."""
    text = clean_text(spelled(value))
    if kind in _STRINGS:
        return Literal(text)
    if kind in LINKS:
        return _link(text)
    if kind is Kind.DATE:
        datatype = _DATE_PRECISIONS.get(len(text), "date")
    elif kind is None and not isinstance(value, str):
        datatype = "integer" if isinstance(value, int) else "decimal"
    else:
        datatype = DATATYPES.get(kind or Kind.TEXT, "string")
    return Literal(text, datatype=term("xsd", datatype))


def _link(text: str) -> NamedNode | Literal:
    if is_on_the_web(text):
        # Browsers follow links that are not IRIs, and send these characters escaped.
        for spelling in (text, _NOT_IN_IRI.sub(lambda found: quote(found[0]), text)):
            try:
                return NamedNode(spelling)
            except ValueError:
                continue
    return Literal(text, datatype=term("xsd", "anyURI"))
