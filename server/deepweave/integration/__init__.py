"""Records to validated RDF, and the current view over all captures."""

from deepweave.integration.batching import in_batches
from deepweave.integration.cells import stored_cells
from deepweave.integration.confirmations import (
    Confirmation,
    confirmation_faults,
    confirmations_of,
    same_values,
    with_confirmations,
)
from deepweave.integration.confirming import confirm_values, forget_values
from deepweave.integration.copies import (
    PageCopy,
    bare_page,
    complete_index,
    copy_of,
    keep_copies,
    restored_page,
)
from deepweave.integration.correcting import plan_corrections, write_corrections
from deepweave.integration.corrections import Correction, corrections_of, with_corrections
from deepweave.integration.current import store_page, stored_source
from deepweave.integration.entities import Entity, decide, entity_of, link_pages
from deepweave.integration.ledger import Capture, Entry, Ledger
from deepweave.integration.likeness import Likeness, likeness_of, short_hash
from deepweave.integration.literals import is_numeric, rdf_value, spelled
from deepweave.integration.moving import outlive_pages
from deepweave.integration.probes import Statement, violations_in
from deepweave.integration.quads import CapturedPage, attribute_values, record_ids, record_iri, statements_of
from deepweave.integration.rereading import annotate_backlog, reread
from deepweave.integration.rules import rule_flaws
from deepweave.integration.shapes import shapes_turtle
from deepweave.integration.source_wrappers import (
    WrapperUse,
    use_quads,
    use_wrapper,
    wrapper_text,
    wrapper_uses,
)
from deepweave.integration.sources import (
    Removed,
    record_counts,
    remove_source,
    source_named,
    source_summaries,
)
from deepweave.integration.spots import spots_of
from deepweave.integration.stored import StoredRecord, Written, find_record, stored_details, valid_records
from deepweave.integration.validation import Validator, Verdict
from deepweave.integration.vocabulary import telling_words
from deepweave.integration.wrapped import Wrapped, attributes_for, stored_wrapped, wrapped_quad, wrapped_quads

__all__ = [
    "Capture",
    "CapturedPage",
    "Confirmation",
    "Correction",
    "Entity",
    "Entry",
    "Ledger",
    "Likeness",
    "PageCopy",
    "Removed",
    "Statement",
    "StoredRecord",
    "Validator",
    "Verdict",
    "Wrapped",
    "WrapperUse",
    "Written",
    "annotate_backlog",
    "attribute_values",
    "attributes_for",
    "bare_page",
    "complete_index",
    "confirm_values",
    "confirmation_faults",
    "confirmations_of",
    "copy_of",
    "corrections_of",
    "decide",
    "entity_of",
    "find_record",
    "forget_values",
    "in_batches",
    "is_numeric",
    "keep_copies",
    "likeness_of",
    "link_pages",
    "outlive_pages",
    "plan_corrections",
    "rdf_value",
    "record_counts",
    "record_ids",
    "record_iri",
    "remove_source",
    "reread",
    "restored_page",
    "rule_flaws",
    "same_values",
    "shapes_turtle",
    "short_hash",
    "source_named",
    "source_summaries",
    "spelled",
    "spots_of",
    "statements_of",
    "store_page",
    "stored_cells",
    "stored_details",
    "stored_source",
    "stored_wrapped",
    "telling_words",
    "use_quads",
    "use_wrapper",
    "valid_records",
    "violations_in",
    "with_confirmations",
    "with_corrections",
    "wrapped_quad",
    "wrapped_quads",
    "wrapper_text",
    "wrapper_uses",
    "write_corrections",
]
