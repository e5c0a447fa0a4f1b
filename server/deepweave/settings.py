"""Settings: the defaults in config/, then a TOML file, then the environment, then the caller's own."""

import math
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from deepweave.errors import SettingsError
from deepweave.resources import CONFIG
from deepweave.texts import did_you_mean, naming, read_text

MAX_SETTINGS_BYTES = 100_000

_PREFIX = "DEEPWEAVE_"
_FILE_VARIABLE = "DEEPWEAVE_CONFIG"
_LOCAL_FILE = Path("deepweave.toml")


@dataclass(frozen=True)
class Settings:
    """Made by `load_settings`. Each setting's default and help are in config/defaults.toml."""

    store: Path
    store_url: str
    store_user: str
    store_password: str = field(repr=False)
    store_plain_login: bool
    store_update_url: str
    store_graphs_url: str
    store_timeout_seconds: float
    saved_pages: Path | str = field(repr=False)  # an address may hold a password
    base_iri: str
    dataset_title: str
    publisher: str
    license: str
    lock_timeout_seconds: float
    host: str
    port: int
    token: str = field(repr=False)
    public: bool
    publish_folder_names: bool
    proxy_url: str
    allowed_hosts: tuple[str, ...]
    cors_origins: tuple[str, ...]
    federation_hosts: tuple[str, ...]
    max_upload_bytes: int
    query_timeout_seconds: float
    query_memory_mb: int
    max_query_bytes: int
    max_result_bytes: int
    min_confidence: float
    templates: bool
    jobs: int
    scheduler: str
    cluster_timeout_seconds: float
    learn: bool
    min_sources: int
    max_learned_terms: int
    sources_file: Path
    harvest_pages: int
    harvest_sources: int
    resume_hours: float
    min_yield: float
    reset_requests: int
    max_page_bytes: int
    max_page_nodes: int
    max_page_depth: int
    render: bool
    browser: str
    browser_sandbox: bool
    render_timeout_seconds: float
    user_agent: str
    fetch_delay_seconds: float
    fetch_timeout_seconds: float
    fetch_retries: int
    max_wait_seconds: float
    fetch_proxy: str = field(repr=False)

    @property
    def store_name(self) -> str:
        """The folder or the address, for messages."""
        return without_login(self.store_url) or str(self.store)


_TYPES: Mapping[str, object] = {each.name: each.type for each in fields(Settings)}
# Any other number must be above zero.
_RANGES = {
    "min_yield": (0, 1),
    "reset_requests": (0, 10_000),
    "port": (0, 65535),
    "jobs": (0, 1024),
    "min_confidence": (0, 1),
    "lock_timeout_seconds": (0, 86400),
    "fetch_delay_seconds": (0, 86400),
    "fetch_retries": (0, 10),
}
_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_HOST = r"(?:[\w.-]+|\[[0-9A-Fa-f:.]+\])(?::[0-9]{1,5})?"
_ENDPOINT = rf"(?:(?i:https?)://{_HOST}(?:[/?][^\s#]*)?%s)?"
_LOGIN = re.compile(r"(?<=://)([^/\s]*|[^/\s:]*:.*)@")
_FORMS = {
    "store_url": (_ENDPOINT % r"(?:#[A-Za-z0-9_-]+)?", "an address such as http://localhost:7878/query"),
    "store_update_url": (_ENDPOINT % "", "an address without a password"),
    "store_graphs_url": (_ENDPOINT % "", "an address without a password"),
    "scheduler": (rf"(?:(?:[a-z]+://)?{_HOST}/?)?", "an address such as tcp://localhost:8786"),
    "token": (r"(?:[A-Za-z0-9._~-]{16,})?", "at least 16 letters, digits, dots, dashes or underscores"),
    "proxy_url": (
        rf"(?:https?://{_HOST}(?:/[\w.~@+-]+)*/?)?",
        "an address such as https://example.org/data/",
    ),
    "allowed_hosts": (_HOST, "a list of host names, such as data.example.org"),
    "cors_origins": (rf"\*|https?://{_HOST}/?", "a list of origins, such as https://example.org, or *"),
    "federation_hosts": (_HOST, "a list of hosts, such as query.example.org or localhost:7878"),
    "base_iri": (
        r"""([A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|\\^`]*)?""",
        "an absolute IRI, such as https://example.org/data/",
    ),
    "user_agent": (r"(?:[!-~](?:[ -~]*[!-~])?)?", "one line of ASCII text"),
    "host": (r"[\w.:%\[\]-]+", "a host name or an IP address"),
    "store": (
        r"(?!(?:localhost|[\w-]+\.[\w.-]+):[0-9]+(?:/|$))[^\x00]+",
        "the path of a folder, or an address with its http://",
    ),
}


@cache
def default_settings() -> Settings:
    """The built-in defaults alone, whatever the working directory and the environment hold."""
    return Settings(**_checked(tomllib.loads((CONFIG / "defaults.toml").read_text("utf-8")), "defaults.toml"))


def load_settings(file: Path | None = None, **overrides: object) -> Settings:
    """The settings in force. An override of None is ignored, so unset options can be passed straight on."""
    chosen = file or os.environ.get(_FILE_VARIABLE) or (_LOCAL_FILE if _LOCAL_FILE.exists() else None)
    stated = (_from_file(Path(chosen)) if chosen else {}) | _from_environment()
    return with_options(replace(default_settings(), **stated), **overrides)


def with_options(settings: Settings, **options: object) -> Settings:
    """An option of None changes nothing."""
    given = {name: value for name, value in options.items() if value is not None}
    return replace(settings, **_checked(given, "options"))


def with_store(settings: Settings, store: str | Path) -> Settings:
    """The same settings for another folder or server."""
    return replace(settings, **_checked({"store": store}, "options"))


def without_login(text: str) -> str:
    """Without the passwords and keys that addresses can hold."""
    return re.sub(r"(://[^\s?]*)(?:\?[^\s#]*)?", r"\1", _LOGIN.sub("", text))


def _from_file(file: Path) -> dict[str, Any]:
    with naming(file, SettingsError):
        text = read_text(file, MAX_SETTINGS_BYTES)
    if any(line.partition("=")[0].count(".") > 1000 for line in text.splitlines()):
        raise SettingsError(f"{file}: no setting has a dotted name")  # tomllib needs gigabytes for a long one
    try:
        values = _checked(tomllib.loads(text), str(file))
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{file}: not valid TOML: {error}") from None
    # A file's paths mean the same from any working directory.
    return {name: file.parent / value if isinstance(value, Path) else value for name, value in values.items()}


def _from_environment() -> dict[str, Any]:
    values: dict[str, Any] = {}
    for variable, value in sorted(os.environ.items()):  # so STORE_URL comes after STORE
        name = variable.removeprefix(_PREFIX).lower()
        # Containers and scripts share the prefix, so only a setting or a slip for one is ours to judge.
        if value and variable.startswith(_PREFIX) and did_you_mean(name, _TYPES, 0.75):
            values |= _checked({name: value}, f"${variable}")
    return values


def _checked(values: Mapping[str, object], origin: str) -> dict[str, Any]:
    checked = {}
    for name, value in _with_server(values).items():
        if name not in _TYPES:
            raise SettingsError(f"{origin}: unknown setting {name!r}; {_advice(name, value)}")
        try:
            checked[name] = _converted(name, value)
        except ValueError as wanted:
            shown = "" if name == "store_password" else f", not {without_login(repr(value))}"
            raise SettingsError(f"{origin}: {name} must be {wanted}{shown}") from None
    return checked


def _with_server(values: Mapping[str, object]) -> dict[str, object]:
    """`store` names a folder or a server, whatever was set before. An address may hold the login."""
    spread = dict(values)
    if "://" in str(spread.get("store")):
        spread["store_url"] = str(spread.pop("store")).strip()
    elif "store" in spread:
        spread.setdefault("store_url", "")
    if login := _LOGIN.search(url := str(spread.get("store_url"))):
        user, _, password = login[1].partition(":")
        spread |= {"store_url": _LOGIN.sub("", url), "store_user": unquote(user)}
        spread |= {"store_password": unquote(password)} if password else {}
    return spread


def _advice(name: str, value: object) -> str:
    if isinstance(value, dict):
        return "settings go at the top of the file, under no [table]"
    return did_you_mean(name.lower(), _TYPES) or f"the settings are {', '.join(_TYPES)}"


def _converted(name: str, value: object) -> object:
    if _TYPES[name] == tuple[str, ...]:
        items = value if isinstance(value, list | tuple) else str(value).replace(",", " ").split()
        return tuple(_text(name, item) for item in items)
    if _TYPES[name] is not bool:
        return _number(name, value) if _TYPES[name] in (int, float) else _text(name, value)
    if (flag := _FLAGS.get(str(value).strip().lower())) is None:
        raise ValueError("true or false")
    return flag


def _number(name: str, value: object) -> float:
    whole = _TYPES[name] is int
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if name in _RANGES:
        low, high = _RANGES[name]
        fits, bounds = low <= number <= high, f"from {low} to {high}"
    else:
        fits, bounds = 0 < number < math.inf, "above 0"
    if not fits or (whole and not number.is_integer()):
        raise ValueError(f"a {'whole ' if whole else ''}number {bounds}")
    return int(number) if whole else number


def _text(name: str, value: object) -> str | Path:
    form, wanted = _FORMS.get(name, (r"[^\x00]*", "text"))
    if not isinstance(value, str | Path) or not re.fullmatch(form, str(value)):
        raise ValueError(wanted)
    is_path = _TYPES[name] is Path or (name == "saved_pages" and value and "://" not in str(value))
    # Path.expanduser raises on a folder such as "~data"; this leaves it alone.
    return Path(os.path.expanduser(value)) if is_path else str(value)  # noqa: PTH111
