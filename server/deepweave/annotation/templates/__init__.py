"""Pages of a template that was seen before skip the search."""

from deepweave.annotation.templates.template import Template, Templates, learn_template

__all__ = ["Template", "Templates", "learn_template"]
