"""Pages of a template that was seen before skip the search."""

from deepweave.annotation.templates.known import Templates

__all__ = ["Templates"]
