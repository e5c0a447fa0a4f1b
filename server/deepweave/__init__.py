"""One typed, queryable table out of many sites' search results, with no selectors."""

from importlib import import_module
from typing import TYPE_CHECKING

from deepweave.errors import (
    ClusterError,
    ConditionError,
    DeepweaveError,
    ExamplesError,
    HarvestError,
    NotFoundError,
    OntologyError,
    PageError,
    QueryError,
    RedesignError,
    SettingsError,
    StoreError,
    WrapperError,
)

if TYPE_CHECKING:
    from deepweave.evolution.checks import RefusedError
    from deepweave.pages import make_document
    from deepweave.settings import Settings, load_settings
    from deepweave.workspace import (
        IngestReport,
        Inspection,
        LearnReport,
        PageReport,
        PageResult,
        PageWarning,
        Record,
        Records,
        Rows,
        Workspace,
        extract,
        extract_pages,
        inspect,
        inspect_pages,
        learn,
        suggest_domain,
    )
    from deepweave.workspace.checking import CheckReport
    from deepweave.workspace.harvesting.reports import HarvestReport

    __version__: str

__all__ = [
    "CheckReport",
    "ClusterError",
    "ConditionError",
    "DeepweaveError",
    "ExamplesError",
    "HarvestError",
    "HarvestReport",
    "IngestReport",
    "Inspection",
    "LearnReport",
    "NotFoundError",
    "OntologyError",
    "PageError",
    "PageReport",
    "PageResult",
    "PageWarning",
    "QueryError",
    "Record",
    "Records",
    "RedesignError",
    "RefusedError",
    "Rows",
    "Settings",
    "SettingsError",
    "StoreError",
    "Workspace",
    "WrapperError",
    "extract",
    "extract_pages",
    "inspect",
    "inspect_pages",
    "learn",
    "load_settings",
    "make_document",
    "suggest_domain",
]

_NOT_IN_WORKSPACE = {
    "CheckReport": "workspace.checking",
    "HarvestReport": "workspace.harvesting.reports",
    "RefusedError": "evolution.checks",
    "Settings": "settings",
    "load_settings": "settings",
    "make_document": "pages",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `deepweave --help` pays for none of it."""
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_NOT_IN_WORKSPACE.get(name, 'workspace')}"), name)


def __dir__() -> list[str]:
    return __all__
