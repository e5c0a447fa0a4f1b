"""The JSON API. Importing a module of routes puts them on the blueprint."""

from deepweave.web.api import description, jobs, ontologies, pages, records, searches, tables, wrappers
from deepweave.web.api.routes import blueprint

__all__ = [
    "blueprint",
    "description",
    "jobs",
    "ontologies",
    "pages",
    "records",
    "searches",
    "tables",
    "wrappers",
]
