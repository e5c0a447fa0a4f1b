"""A stored record beside the saved page that it came from."""

from __future__ import annotations

from typing import Any

from deepweave.errors import NotFoundError
from deepweave.integration import find_record, record_iri, restored_page
from deepweave.pages.highlighting import Mark, highlight
from deepweave.store import Store
from deepweave.values import Kind


class Evidence:
    def __init__(self, store: Store, record: str) -> None:
        self._store = store
        with store.reading() as reader:
            self._entry, self._id, self._record, (self._ontology, _) = find_record(record, reader)

    def as_dict(self) -> dict[str, Any]:
        entry, record = self._entry, self._record
        values = {
            name: [
                {
                    "value": v.typed,
                    "shown": v.shown,
                    "confidence": v.confidence,
                    "on_page": v.node is not None,
                }
                for v in own
            ]
            for name, own in record.values.items()
        }
        return {
            "id": f"{entry.key}-{self._id}",
            "record": record_iri(entry.key, self._id, self._store.names).value,
            "domain": entry.domain,
            "source": entry.source,
            "page": entry.latest.file,
            "address": entry.latest.address,
            "captured": entry.latest.time.isoformat(),
            "text": record.text,
            "leftover": list(record.leftover),
            "values": values,
        }

    def html(self, attribute: str | None = None) -> str:
        """The page, inert, with the record outlined and the attribute's values, or all, marked.

        The first of them has the id `dw-value`.
        """
        values = self._record.values
        amounts = {each.name: each.unit_of for each in self._ontology.attributes if each.kind is Kind.UNIT}
        if attribute is None:
            names = [name for name in values if name not in amounts]
        elif attribute in values:  # a currency or unit is part of the amount that it comes with
            names = [amount if (amount := amounts.get(attribute)) and amount in values else attribute]
        else:
            raise NotFoundError(f"the record has no {attribute}; it has {', '.join(values)}")
        marks = [Mark(v.node, name, v.shown) for name in names for v in values[name] if v.node is not None]
        unseen = f"The {attribute or 'record'} is from embedded markup or from a user, and is not shown."
        caption = "" if marks else unseen
        page = restored_page(self._store, self._entry)
        return highlight(page, [self._record.place], marks, caption, anchor="dw-value")
