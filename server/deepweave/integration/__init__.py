"""Records to validated RDF, and the current view over all captures."""

from deepweave.integration.current import Outcome, store_page
from deepweave.integration.ledger import Capture
from deepweave.integration.likeness import Likeness, likeness_of, short_hash
from deepweave.integration.literals import clean_text, rdf_value
from deepweave.integration.quads import CapturedPage, attribute_values, statements_of
from deepweave.integration.shapes import shapes_turtle
from deepweave.integration.validation import Fault, Validator, Verdict

__all__ = [
    "Capture",
    "CapturedPage",
    "Fault",
    "Likeness",
    "Outcome",
    "Validator",
    "Verdict",
    "attribute_values",
    "clean_text",
    "likeness_of",
    "rdf_value",
    "shapes_turtle",
    "short_hash",
    "statements_of",
    "store_page",
]
