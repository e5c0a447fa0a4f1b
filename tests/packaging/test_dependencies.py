"""The imports, pyproject.toml and the lock agree."""

import ast
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
RUNTIME = [
    *PYPROJECT["project"]["dependencies"],
    *(line for extra in PYPROJECT["project"]["optional-dependencies"].values() for line in extra),
]
DECLARED = [*RUNTIME, *PYPROJECT["dependency-groups"]["dev"], *PYPROJECT["build-system"]["requires"]]
LOCKED = [Requirement(line) for line in (ROOT / "requirements.lock").read_text("utf-8").splitlines()]


def applies(requirement, extras=()):
    marker = requirement.marker
    return not marker or any(marker.evaluate({"extra": extra}) for extra in ("", *extras))


def imported_modules(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_the_dependencies_are_what_the_source_imports():
    files = (ROOT / "server").rglob("*.py")
    modules = {module.partition(".")[0] for file in files for module in imported_modules(file)}
    providers = metadata.packages_distributions()
    imported = {
        canonicalize_name(providers.get(module, [module])[0])
        for module in modules - sys.stdlib_module_names - {"deepweave"}
    }
    assert imported == {canonicalize_name(Requirement(line).name) for line in RUNTIME}


def test_the_lock_holds_only_exact_versions():
    assert [str(pin) for pin in LOCKED if [part.operator for part in pin.specifier] != ["=="]] == []


def test_the_lock_satisfies_pyproject_and_all_that_it_pulls_in():
    pins = {pin.name: next(iter(pin.specifier)).version for pin in LOCKED if applies(pin)}
    pending = list(filter(applies, map(Requirement, DECLARED)))
    seen = set()
    while pending:
        wanted = pending.pop()
        name = canonicalize_name(wanted.name)
        assert name in pins, f"the lock lacks {wanted}: run make lock"
        assert pins[name] in wanted.specifier, f"the lock has {pins[name]} for {wanted}: run make lock"
        if wanted not in seen:
            seen.add(wanted)
            needs = map(Requirement, metadata.requires(name) or ())
            pending += [need for need in needs if applies(need, wanted.extras)]
