"""A page's forms: what each is for, its labelled fields, and what a browser would submit."""

from deepweave.forms.cues import cues_in, is_only, opens_with, trimmed
from deepweave.forms.model import Control, Field, Form, Option
from deepweave.forms.purposes import is_for_display, keyword_boxes
from deepweave.forms.reading import forms_of, search_forms
from deepweave.forms.viewpoints import keywords_of, name_parts, programmer_attributes, user_attributes

__all__ = [
    "Control",
    "Field",
    "Form",
    "Option",
    "cues_in",
    "forms_of",
    "is_for_display",
    "is_only",
    "keyword_boxes",
    "keywords_of",
    "name_parts",
    "opens_with",
    "programmer_attributes",
    "search_forms",
    "trimmed",
    "user_attributes",
]
