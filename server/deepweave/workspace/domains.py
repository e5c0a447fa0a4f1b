"""What `--domain` means: a stored domain, a built-in one, or a file."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from deepweave.errors import OntologyError
from deepweave.ontology import Ontology, builtin_domains, load_ontology
from deepweave.ontology.files import no_such_domain
from deepweave.settings import Settings


class FoundDomain(NamedTuple):
    ontology: Ontology
    number: int | None = None  # of the version, if it came from the store
    is_file: bool = False


def has_store(settings: Settings) -> bool:
    if not (settings.store_url or settings.store.is_dir()):
        return False
    from deepweave.store import Store  # slow to import

    return Store.exists(settings)


def find_domain(domain: str | Path, settings: Settings) -> FoundDomain:
    """No store is made."""
    if isinstance(domain, Path):
        return FoundDomain(load_ontology(domain), is_file=True)
    names: list[str] = []
    if has_store(settings):
        from deepweave.store import Store, domain_names, latest_version, stored_name

        with Store(settings).reading() as reader:
            if (name := stored_name(reader, domain)) and (version := latest_version(reader, name)):
                return FoundDomain(*version)
            names = domain_names(reader)
    is_builtin = domain.strip().lower() in builtin_domains()
    if names and not is_builtin and not os.path.exists(domain):  # noqa: PTH110 (a long name must not raise)
        raise OntologyError(f"{domain}: {no_such_domain({*names, *builtin_domains()})}")
    return FoundDomain(load_ontology(domain), is_file=not is_builtin)
