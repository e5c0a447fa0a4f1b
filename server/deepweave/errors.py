"""Everything deepweave raises on purpose. A message names the cause and, where there is one, the fix."""


class DeepweaveError(Exception):
    """The root of deepweave's exceptions."""


class PageError(DeepweaveError):
    """One input cannot be read as a page."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(name, cause)
        self.name = name
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"


class FetchError(PageError):
    """An address gave no page. `status` is the HTTP status, if there was an answer."""

    def __init__(self, name: str, cause: str, status: int | None = None) -> None:
        super().__init__(name, cause)
        self.status = status


class BlockedError(FetchError):
    """The site turned the visit away. `kind` is blocked, login, captcha, robots or rate-limited."""

    def __init__(self, name: str, cause: str, status: int | None = None, kind: str = "blocked") -> None:
        super().__init__(name, cause, status)
        self.kind = kind


class ClusterError(DeepweaveError):
    """A Dask cluster cannot be reached or used."""


class OntologyError(DeepweaveError):
    """A domain is unknown, or its file is not a usable ontology."""


class SettingsError(DeepweaveError):
    """A setting is unknown or has an unusable value."""


class StoreError(DeepweaveError):
    """The store cannot be opened or written."""


class DamagedError(StoreError):
    """One of the store's files cannot be read."""

    def __init__(self, name: str, cause: str, remedy: str) -> None:
        super().__init__(name, cause, remedy)
        self.name, self.cause, self.remedy = name, cause, remedy

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}; {self.remedy}"


class NotFoundError(StoreError):
    """The store has no such record, entity, source or correction."""


class QueryError(DeepweaveError):
    """A SPARQL query is malformed, refused or stopped."""


class ExamplesError(DeepweaveError):
    """A file of examples cannot be read, or its values are not on their pages."""


class HarvestError(DeepweaveError):
    """A sources file or a watchlist is unusable, or a source cannot be searched."""


class ConditionError(DeepweaveError):
    """A condition of a search, such as `price<=20`, cannot be read."""


class WrapperError(DeepweaveError):
    """A wrapper's file cannot be read or written."""


class RedesignError(PageError):
    """A page no longer fits the wrapper that was learned for its site."""
