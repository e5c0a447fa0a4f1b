"""A live source: where its search form is, and how its pages are fetched and read."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from deepweave.errors import HarvestError
from deepweave.texts import did_you_mean
from deepweave.values import Hints, currency_code

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_NAME = re.compile(r"\w[\w .-]{0,79}")
_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_LONGEST_DELAY = 3600
_TEXTS = {
    "url": (r"(?i)https?://[^\s/?#]+\S*|\$\{\w+\}\S*", "an address such as https://shop.example/"),
    "domain": (r"[^\W\d][\w-]*", "a domain's name, such as books"),
    "wrapper": (r"[^\0]+", "the path of a wrapper file"),
    "language": (r"(?i)[a-z]{2,3}([-_][a-z0-9]{2,4}){0,2}", "a language tag, such as de or en-GB"),
    "currency": (r"[A-Za-z]{3}", "a currency's code, such as EUR"),
    "proxy": (r"(?i)https?://\S+|\$\{\w+\}", "an address such as http://proxy.example:3128"),
}
_KEYS = (*_TEXTS, "browser", "delay", "headers", "fields")


@dataclass(frozen=True)
class LiveSource:
    name: str
    url: str = field(repr=False)
    domain: str = ""
    wrapper: Path | None = None
    language: str | None = None
    currency: str | None = None
    browser: bool | None = None  # None: only where a page needs it
    delay: float | None = None  # seconds between requests
    proxy: str = field(default="", repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    fields: Mapping[str, str] = field(default_factory=dict)  # attributes, by the name of a form's field

    def with_secrets(self) -> LiveSource:
        """Each `${NAME}` replaced by that environment variable."""
        headers = {name: _expanded(value) for name, value in self.headers.items()}
        return replace(self, url=_expanded(self.url), proxy=_expanded(self.proxy), headers=headers)


def checked_source(name: str, table: object, folder: Path) -> LiveSource:
    """A source from its table in a file in that folder. Errors repeat no value, since it may be a secret."""
    if not _NAME.fullmatch(name):
        raise HarvestError(f"{name!r} cannot name a source; use letters, digits, dots and dashes")
    if not isinstance(table, Mapping):
        raise HarvestError(f"source {name} must be a table: [sources.{name}], then its url and domain")
    try:
        values = {key.lower(): _checked(key.lower(), value) for key, value in table.items()}
        if missing := [key for key in ("url", "domain") if not values.get(key)]:
            raise ValueError(f"it has no {missing[0]}")
    except ValueError as error:
        raise HarvestError(f"source {name}: {error}") from None
    if wrapper := values.get("wrapper"):
        values["wrapper"] = folder / os.path.expanduser(wrapper)  # noqa: PTH111 - Path.expanduser may raise
    return LiveSource(name, **{key: value for key, value in values.items() if value != ""})


def _checked(key: str, value: object) -> Any:
    if key in _TEXTS:
        return _text(key, value)
    if key == "browser":
        wanted, fits = "true or false", isinstance(value, bool)
    elif key == "delay":
        wanted = f"a number of seconds from 0 to {_LONGEST_DELAY}"
        fits = isinstance(value, int | float) and 0 <= value <= _LONGEST_DELAY
    elif key in _KEYS:
        wanted = "a table of names and texts of one line"
        fits = isinstance(value, Mapping) and all(
            isinstance(text, str) and text.isprintable() and (key != "headers" or _HEADER.fullmatch(name))
            for name, text in value.items()
        )
    elif isinstance(value, Mapping) and "url" in value:
        raise ValueError(f'a name with a dot needs quotes, as in [sources."shop.{key}"]')
    else:
        raise ValueError(f"unknown key {key!r}; " + (did_you_mean(key, _KEYS) or f"use {', '.join(_KEYS)}"))
    if not fits:
        raise ValueError(f"{key} must be {wanted}")
    return value


def _text(key: str, value: object) -> str:
    form, wanted = _TEXTS[key]
    if not isinstance(value, str) or ((text := value.strip()) and not re.fullmatch(form, text)):
        raise ValueError(f"{key} must be {wanted}")
    code = text.upper()
    if key == "currency" and code and currency_code(code, Hints(currency=code)) != code:
        raise ValueError(f"{key} must be {wanted}")
    return {"currency": code, "language": text.replace("_", "-")}.get(key, text)


def _expanded(text: str) -> str:
    def value(variable: re.Match[str]) -> str:
        if not (found := os.environ.get(variable[1], "").strip()):
            raise HarvestError(f"it needs the environment variable {variable[1]}, which is not set")
        return found

    return _VARIABLE.sub(value, text)
