"""From named columns back to records."""

from __future__ import annotations

from deepweave.annotation.columns import Column
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.lead import Leads
from deepweave.annotation.results import AnnotatedRecord
from deepweave.annotation.settling import settler_of
from deepweave.annotation.typed import findings_of
from deepweave.ontology import Attribute, Lexicon
from deepweave.records import Carrier, Record

Named = tuple[Attribute, Column, Fragment, float]  # with its confidence


def assemble(
    records: list[Record], named: list[list[Named]], leads: Leads, lexicon: Lexicon
) -> list[AnnotatedRecord]:
    settler, annotated = settler_of(lexicon), []
    for number, (record, row) in enumerate(zip(records, named, strict=True)):
        chosen = settler.choose(
            (finding, fragment.place, _node_of(fragment))
            for attribute, column, fragment, confidence in row
            for finding in findings_of(fragment, column, attribute, confidence, lexicon)
        )
        name = settler.name_in(chosen)
        lead = leads.cell(number) if name is None else record.cells[chosen[name][0][1]]
        link = leads.link(number, lead) if settler.link else None
        values = settler.values(chosen, link, leads.picture(number) if settler.picture else None)
        used = {place for findings in chosen.values() for _, place, _ in findings}
        texts = ((place, cell) for place, cell in enumerate(record.cells) if cell.carrier is Carrier.TEXT)
        leftover = tuple([cell.text for place, cell in texts if place not in used])
        annotated.append(AnnotatedRecord(record.place, record.text, values, leftover))
    return annotated


def _node_of(fragment: Fragment) -> int | None:
    return None if fragment.cell.carrier is Carrier.EMBEDDED else fragment.cell.node.index
