"""A page's forms and pagers: what each is for, how it takes a query, and what a browser would send."""

from deepweave.forms.conditions import Condition, Query, Taken, verdict_after
from deepweave.forms.cues import DATE_PARTS, cues_in, is_only, opens_with, trimmed
from deepweave.forms.model import Control, Field, Form
from deepweave.forms.paging import NextPage, load_more, next_page
from deepweave.forms.parsing import is_attribute, parse_query
from deepweave.forms.purposes import is_for_display, keyword_boxes
from deepweave.forms.reading import forms_of, search_forms
from deepweave.forms.submission import Request, submit
from deepweave.forms.translating import Search, Translation
from deepweave.forms.viewpoints import keywords_of, programmer_attributes, user_attributes
from deepweave.forms.wording import AROUND, IsKnown, bare_label, choices_of, name_words, names_attributes

__all__ = [
    "AROUND",
    "DATE_PARTS",
    "Condition",
    "Control",
    "Field",
    "Form",
    "IsKnown",
    "NextPage",
    "Query",
    "Request",
    "Search",
    "Taken",
    "Translation",
    "bare_label",
    "choices_of",
    "cues_in",
    "forms_of",
    "is_attribute",
    "is_for_display",
    "is_only",
    "keyword_boxes",
    "keywords_of",
    "load_more",
    "name_words",
    "names_attributes",
    "next_page",
    "opens_with",
    "parse_query",
    "programmer_attributes",
    "search_forms",
    "submit",
    "trimmed",
    "user_attributes",
    "verdict_after",
]
