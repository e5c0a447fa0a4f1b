"""Prints proposals, and accepts them."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence

from deepweave.cli.messages import ProgressBar, counted, say
from deepweave.cli.ontology.verdicts import report_change
from deepweave.cli.tables import Table
from deepweave.evolution.execution import Outcome
from deepweave.evolution.proposals import Proposal
from deepweave.workspace import Workspace, json_line


def print_proposals(proposals: list[Proposal], format: str) -> None:
    if format == "json":
        print(json.dumps([proposal.as_dict() for proposal in proposals], indent=2))
    elif format == "jsonl":
        sys.stdout.writelines(json_line(proposal.as_dict()) for proposal in proposals)
    elif proposals:
        rows = [[each.domain, each.id, each.summary, each.evidence, each.why] for each in proposals]
        Table(["domain", "id", "change", "evidence", "why it waits"], rows).print_whole()
        sys.stdout.flush()
        say(f"{counted(len(rows), 'proposal')}. Decide with `deepweave ontology accept|reject NAME ID...`.")
    else:
        say("No proposal waits.")


def run_accept(
    workspace: Workspace,
    domain: str,
    ids: tuple[str, ...],
    supported: bool,
    name: str | None,
    into: str | None,
    despite: Sequence[str],
    dry_run: bool,
) -> int:
    if supported:
        ids += tuple(each.id for each in workspace.proposals.waiting(domain, tried=False) if not each.doubt)
        if not ids:
            say("No well-supported proposal waits.")
            return 0

    def accept(progress: ProgressBar) -> Outcome:
        return workspace.proposals.accept(
            domain, ids, name=name, into=into, despite=despite, dry_run=dry_run, progress=progress
        )

    return report_change(accept, dry_run)
