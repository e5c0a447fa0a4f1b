"""Pumps every regular expression of the package and the shipped ontologies with long repetitive texts."""

from __future__ import annotations

import ast
import importlib
import pkgutil
import re
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from types import BuiltinMethodType
from typing import Any, NamedTuple

import deepweave
from deepweave.ontology import builtin_domains, load_ontology

LENGTH = 3000
_SLOW = 0.002  # seconds; a linear search of LENGTH characters takes a tenth of that
_ANCHORED = ("match", "fullmatch")
_SEARCHING = ("search", "sub", "subn", "split", "findall", "finditer")
_COMMON = (*"aA1 \n.,-/:<(\\\"'é語", "a ", "1 ", "1,", "a.", "a-", "a:", "<a ", "aA", "a1")


class Use(NamedTuple):
    place: str
    pattern: re.Pattern[Any]
    method: str


def uses() -> Iterator[Use]:
    """A named pattern is searched with, unless the package only ever matches it at one place."""
    modules = [
        importlib.import_module(found.name)
        for found in pkgutil.walk_packages(deepweave.__path__, "deepweave.")
        if not found.name.endswith("__main__")
    ]
    sources = {module: Path(str(module.__file__)).read_text("utf-8") for module in modules}
    for module, source in sources.items():
        for name, value in vars(module).items():
            place = f"{module.__name__}.{name}"
            if type(value) is BuiltinMethodType and isinstance(value.__self__, re.Pattern):
                yield Use(place, value.__self__, value.__name__)
            elif isinstance(value, re.Pattern):
                methods = set(re.findall(rf"\b{name}\.(\w+)", source)) or _indirect_methods(source)
                yield from (Use(place, value, each if each in _ANCHORED else "search") for each in methods)
            elif isinstance(value, dict | list | tuple):
                inner = value.values() if isinstance(value, dict) else value
                yield from (
                    Use(place, each, method)
                    for each in inner
                    if isinstance(each, re.Pattern)
                    for method in _indirect_methods(source)
                )
        for call in ast.walk(ast.parse(source)):
            match call:
                case ast.Call(ast.Attribute(ast.Name("re"), method), [written, *_]) if method in (
                    *_ANCHORED,
                    *_SEARCHING,
                ):
                    with suppress(NameError):  # made from a function's own values
                        pattern = re.compile(eval(ast.unparse(written), vars(module)))
                        yield Use(f"{module.__name__}:{call.lineno}", pattern, method)
    for domain in builtin_domains():
        for attribute in load_ontology(domain).attributes:
            for pattern in attribute.patterns:
                yield Use(f"{domain}:{attribute.name}", re.compile(pattern), "search")


def _indirect_methods(source: str) -> set[str]:
    """What a module calls on patterns that it takes from a table or a loop."""
    called = re.findall(r"(?<!\bre)(?<=[a-z\]])\.(\w+)\(", source)
    return set(called) & {*_ANCHORED, *_SEARCHING} - {"split"} or {"search"}


def pumps(pattern: str) -> Iterator[tuple[str, str]]:
    """A start and a unit to repeat, of common characters and of the pattern's own."""
    plain = re.sub(r"\(\?[:=!i<]+|\\[A-Za-z]|\{[\d,]+\}", "\0", pattern).replace("\\", "")
    own = list(dict.fromkeys(re.findall(r"[^\0()\[\]|?*+^$]+", plain)))[:8]
    signs = sorted(set(re.findall(r"[^\w\0]", plain)))[:16]
    yield from product(("", "a", *own[:4]), (*_COMMON, *signs, *own))
    yield from (("", word + end) for word in own for end in " a(")


def _seconds(run: Callable[[Any], object], text: str | bytes) -> float:
    start = time.thread_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.5)
    with suppress(TimeoutError):
        run(text)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.thread_time() - start


def worst_pump(use: Use) -> str | None:
    """A text on which four times the length takes over ten times as long, if there is one."""
    source = use.pattern.pattern
    run = getattr(use.pattern, use.method if use.method in _ANCHORED else "findall")
    spelled = source if isinstance(source, str) else source.decode("latin-1")
    for (start, unit), end in product(pumps(spelled), ("\1", " a 1 ,  ")):
        texts = [start + unit * (length // len(unit)) + end for length in (LENGTH, 4 * LENGTH)]
        short, long = texts if isinstance(source, str) else (text.encode() for text in texts)
        if _seconds(run, short) > _SLOW and _seconds(run, long) > min(0.4, 10 * _seconds(run, short)):
            return f"{start!r} + {unit!r} * n + {end!r}"
    return None


def _interrupt(*_: object) -> None:
    raise TimeoutError


def main(verbose: bool = False) -> int:
    signal.signal(signal.SIGVTALRM, _interrupt)
    distinct = {(use.pattern, use.method): use for use in uses()}.values()
    slow = [(use, pump) for use in distinct if (pump := worst_pump(use))]
    for use, pump in slow:
        print(f"{use.place} ({use.method}) is slow on {pump}", use.pattern.pattern if verbose else "")
    print(f"{len({use.pattern for use in distinct})} regular expressions; {len(slow)} grow too fast")
    return len(slow)
