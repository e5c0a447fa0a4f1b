"""The request that a browser sends for a form: the HTML standard's "form submission", as plain data."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import punctuation
from urllib.parse import quote, quote_from_bytes, urlsplit

import webencodings

from deepweave.forms.controls import chosen_values
from deepweave.forms.model import BUTTONS, TICKED, Control, Form
from deepweave.forms.purposes import search_button
from deepweave.pages import Page

Values = Mapping[str, str | Sequence[str]]

_URLENCODED = "application/x-www-form-urlencoded"
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_META_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w:.-]+)", re.IGNORECASE)
_NUMBER = re.compile(r"-?(?:\d+|\d*\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)
# A browser empties a control whose value lacks its type's spelling.
_SPELLINGS = {"number": _NUMBER, "date": re.compile(r"\d{4}-\d\d-\d\d"), "month": re.compile(r"\d{4}-\d\d")}


@dataclass(frozen=True, slots=True)
class Request:
    address: str
    method: str = "GET"
    body: bytes = b""
    content_type: str = ""
    referrer: str = ""


def submit(form: Form, values: Values | None = None, button: Control | None = None) -> Request | None:
    """Search with these values by field name, and the defaults elsewhere. None if it takes a script."""
    check_is_search(form)
    values = values or {}
    names = {control.name for control in form.controls if control.name}
    if not names.issuperset(name for name, value in values.items() if any(value)):
        return None
    return request_of(form, values, button or search_button(form))


def check_is_search(form: Form) -> None:
    if form.purpose != "search":
        raise ValueError(f"only a search form is submitted, and this one's purpose is {form.purpose!r}")


def as_lists(values: Values) -> dict[str, list[str]]:
    return {name: [value] if isinstance(value, str) else list(value) for name, value in values.items()}


def request_of(form: Form, values: Values, button: Control | None) -> Request | None:
    """For any form, so the caller answers for what the request does."""

    def setting(name: str) -> str:
        own = button.attrs if button else {}
        return ((own[f"form{name}"] if f"form{name}" in own else form.attrs.get(name)) or "").strip()

    page, method, enctype = form.page, setting("method").lower(), setting("enctype").lower()
    action = page.resolve(setting("action")) if setting("action") else page.address
    if not action or not page.address or method == "dialog" or page.nodes[form.node].tag != "form":
        return None
    charset = _charset(page, form.attrs.get("accept-charset") or "")
    entries = [
        (_encoded(name, charset), _encoded(value, charset))
        for name, value in _entries(form, values, button, charset)
    ]
    query = "&".join(f"{_escaped(name)}={_escaped(value)}" for name, value in entries)
    link = link_request(page, action)
    if method != "post":
        return Request(f"{link.address.partition('?')[0]}?{query}", referrer=link.referrer)
    if enctype == "multipart/form-data":
        body, enctype = _multipart(entries)
    elif enctype == "text/plain":
        body = b"".join(b"%s=%s\r\n" % entry for entry in entries)
    else:
        body, enctype = query.encode(), _URLENCODED
    return Request(link.address, "POST", body, enctype, link.referrer)


def link_request(page: Page, address: str) -> Request:
    """A browser spells a link's query in the page's charset, and its path in UTF-8."""
    path, mark, query = address.partition("#")[0].partition("?")
    query = _NOT_ASCII.sub(lambda run: _escaped(_encoded(run[0], _charset(page))), query)
    parts = urlsplit(path)
    path = parts._replace(path=quote(parts.path, safe=punctuation)).geturl()
    return Request(path + mark + query, referrer=(page.address or "").partition("#")[0])


def defaults_of(control: Control) -> list[str]:
    """What a control sends if it is left alone."""
    if control.type == "select":
        return chosen_values(control.options, control.attrs)
    if control.type in TICKED:
        return [control.value] if "checked" in control.attrs else []
    if control.type == "range" and not _NUMBER.fullmatch(control.value):
        low, high = number_in(control, "min") or 0, number_in(control, "max")
        return [f"{(low + (100 if high is None else high) + 1) // 2:.0f}"]
    if control.type in _SPELLINGS and not _SPELLINGS[control.type].fullmatch(control.value):
        return [""]
    return [control.value]


def number_in(control: Control, attribute: str) -> float | None:
    text = control.get(attribute).strip()
    return float(text) if len(text) < 16 and _NUMBER.fullmatch(text) and "e" not in text.lower() else None


def _entries(
    form: Form, values: Values, button: Control | None, charset: webencodings.Encoding
) -> Iterator[tuple[str, str]]:
    """Boxes and selects that share a name take its values in turn."""
    left = as_lists(values)
    shown = {field.name for field in form.fields}
    ticked = {each.name: each for each in form.controls if each.type == "radio" and "checked" in each.attrs}
    for control in form.controls:
        name, kind = control.name, control.type
        if control.disabled or (kind in BUTTONS and control is not button):
            continue
        if kind == "image":
            yield from ((f"{name}.{axis}" if name else axis, "0") for axis in "xy")
            continue
        if kind in BUTTONS:
            sent = [control.value if "value" in control.attrs or control.caption else "Submit"]
        elif kind == "hidden" and name.lower() == "_charset_":
            sent = [charset.name.upper() if charset.name == "utf-8" else charset.name]
        elif name not in left or (kind == "hidden" and name in shown):
            sent = defaults_of(control) if kind != "radio" or ticked.get(name) is control else []
        elif kind in TICKED or "multiple" in control.attrs:
            offered = [control.value] if kind in TICKED else [option.value for option in control.options]
            sent = [value for value in offered if value in left[name]]
        else:
            sent = [left[name].pop(0)] if left[name] else [] if kind == "select" else [""]
        is_one_line = kind in ("text", "search", "tel", "url")
        for value in sent if name else ():
            yield name, _LINE_BREAK.sub("" if is_one_line else "\r\n", value)
            if control.get("dirname") and (is_one_line or kind == "textarea"):
                yield control.get("dirname"), "ltr"


def _charset(page: Page, accepted: str = "") -> webencodings.Encoding:
    metas = page.dom.css("meta[charset], meta[http-equiv=content-type i]")
    declared = (label for meta in metas for label in _META_CHARSET.findall(meta.html or ""))
    labels = (*accepted.replace(",", " ").split(), page.document.charset or "", *declared)
    found = next(filter(None, map(webencodings.lookup, labels)), webencodings.UTF8)
    return webencodings.UTF8 if found.name in ("utf-16le", "utf-16be", "replacement") else found


def _encoded(text: str, charset: webencodings.Encoding) -> bytes:
    """What the charset lacks is sent as a character reference."""
    return bytes(charset.codec_info.encode(text, "xmlcharrefreplace")[0])


def _escaped(data: bytes) -> str:
    return quote_from_bytes(data, safe="* ").replace("~", "%7E").replace(" ", "+")


def _multipart(entries: list[tuple[bytes, bytes]]) -> tuple[bytes, str]:
    # No entry can hold its own hash, and equal searches stay equal requests.
    boundary = hashlib.sha256(repr(entries).encode()).hexdigest()[:32]
    mark = f"--{boundary}".encode()
    parts = (
        b'%s\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n'
        % (mark, re.sub(rb'["\r\n]', lambda char: b"%%%02X" % ord(char[0]), name), value)
        for name, value in entries
    )
    return b"".join(parts) + mark + b"--\r\n", f"multipart/form-data; boundary={boundary}"
