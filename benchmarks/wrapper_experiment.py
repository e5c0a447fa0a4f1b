"""The experiment of Fernández et al. on the list sites: each learner on CSS features, DOM's and both."""

from __future__ import annotations

import argparse
import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import Any, NamedTuple

from corpus import SHARED, labelled_pages, matching, score
from friedman import ranked
from wrapper_renaming import examples_of

from deepweave.pages import TEXT, Node, Page, Renderer, read_document
from deepweave.wrappers.candidates import Candidate
from deepweave.wrappers.css import css_features
from deepweave.wrappers.features import flags_of
from deepweave.wrappers.learners import LEARNERS, NA, Features, Sample, fit
from deepweave.wrappers.occurrences import dom_nodes
from deepweave.wrappers.settling import settle

FEATURE_SETS = ("CSS", "DOM", "both")
PEERS = ("autoscraper", "scrapely", "mlscraper")  # pydepta names no fields
# Runs in the peers' own environment, so that starting up is no part of their time.
_PEER = """
import json, signal, sys, time
import autoscraper, mlscraper.training, peers, scrapely

signal.signal(signal.SIGALRM, lambda *_: exec("raise TimeoutError"))
name, examples, pages = json.load(sys.stdin)
peer, start = getattr(peers, name.title())(), time.process_time()
peers.attempt(lambda: peer.learn(examples), seconds=600)
seconds = time.process_time() - start
print(json.dumps([seconds, [peers.attempt(lambda: peer.extract(peers.read(page))) or [] for page in pages]]))
"""


class Result(NamedTuple):
    precision: float
    recall: float
    f1: float
    seconds: float


class Annotated:
    """A rendered page whose texts are labelled with the fields that start in them."""

    def __init__(self, truth: dict[str, Any], page: Page, records: list[dict[str, str]]) -> None:
        self.truth = truth
        self.fields: dict[Node, set[str]] = defaultdict(set)
        self.not_given: set[Node] = set()
        for record in settle([(page, examples_of(truth["page"], records))], None)[0]:
            if not record.given:
                self.not_given.update(page.nodes[record.nodes[0].index : record.nodes[-1].end])
            for name, nodes in record.values.items():
                self.fields[nodes[0]].add(name)
        dom = dom_nodes(page)
        self.features: dict[Node, dict[str, Features]] = {}
        for node in (node for node in page.nodes if node.tag == TEXT):
            own = dom[node.dom_id]
            tree, css = (
                dict.fromkeys(flags_of(Candidate(own.parent, (own,), node.text)), 1),
                css_features(node),
            )
            self.features[node] = {"CSS": css, "DOM": tree, "both": tree | css}

    def cells(self) -> list[tuple[str, list[str]]]:
        """Each true value's field, and the spellings that are accepted."""
        return [
            cell
            for each in self.truth["records"]
            for cell in each["fields"].items()
            if cell[0] in self.truth["fields"]
        ]


def learner_results(taught: Annotated, unseen: list[Annotated]) -> Iterator[tuple[str, Result]]:
    for kind in FEATURE_SETS:
        samples = [
            Sample(features[kind], " ".join(sorted(taught.fields.get(node, ()))) or NA, None)
            for node, features in taught.features.items()
            if node not in taught.not_given
        ]
        for learner in LEARNERS:
            start = process_time()
            model = fit(learner, samples)
            seconds, tally = process_time() - start, matching.Tally()
            for page in unseen:
                tally.add(0, 0, len(page.cells()))
                for node, features in page.features.items():
                    names = set(model.predict(features[kind]).split())
                    tally.add(len(names & page.fields.get(node, set())), len(names), 0)
            yield f"{learner}, {kind}", Result(tally.precision, tally.recall, tally.f1, seconds)


def peer_result(python: str, name: str, taught: Annotated, unseen: list[Annotated]) -> Result:
    """Like a learner, a peer may give the whole text that a value starts in."""
    task = [name, {taught.truth["page"]: taught.truth["examples"]}, [page.truth["page"] for page in unseen]]
    done = subprocess.run(
        [python, "-B", "-c", _PEER],
        input=json.dumps(task),
        cwd=SHARED / "bench",
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    seconds, readings = json.loads(done.stdout)
    tally = matching.Tally()
    for page, records in zip(unseen, readings, strict=True):
        waiting = page.cells()
        tally.add(0, 0, len(waiting))
        for field, text in (cell for record in records for cell in record["fields"].items()):
            is_node = any(
                field in own and matching.same_text(text, node.text) for node, own in page.fields.items()
            )
            cell = next(
                (cell for cell in waiting if cell[0] == field and _shows(text, cell[1], is_node)), None
            )
            if cell:
                waiting.remove(cell)
            tally.add(cell is not None, 1, 0)
    return Result(tally.precision, tally.recall, tally.f1, seconds)


def _shows(text: str, accepted: list[str], is_node: bool) -> bool:
    return any(
        matching.same_text(text, value) or (is_node and matching.squash(value) in matching.squash(text))
        for value in accepted
    )


def measure(peers_python: str | None) -> dict[str, list[Result]]:
    """For each technique, its result on each site."""
    import sklearn.ensemble
    import sklearn.naive_bayes  # noqa: F401  (so that no learner's time includes an import)

    results = defaultdict(list)
    with Renderer() as renderer:
        for pages in score.grouped([page.truth for page in labelled_pages("wrappers-list")], "site").values():
            taught, *unseen = (
                Annotated(
                    truth,
                    renderer.render(read_document(truth["page"]), styles=True),
                    truth.get("examples") or [_first_spellings(record) for record in truth["records"]],
                )
                for truth in sorted(pages, key=lambda truth: "examples" not in truth)
            )
            for technique, result in learner_results(taught, unseen):
                results[technique].append(result)
            for peer in PEERS if peers_python else ():
                results[peer].append(peer_result(peers_python, peer, taught, unseen))
    return results


def _first_spellings(record: dict[str, Any]) -> dict[str, str]:
    return {name: accepted[0] for name, accepted in record["fields"].items()}


def report(results: dict[str, list[Result]]) -> None:
    print("| Technique | Precision | Recall | F1 | Time to build (ms) |\n|---|--:|--:|--:|--:|")
    for technique, own in results.items():
        precision, recall, f1, seconds = map(fmean, zip(*own, strict=True))
        print(f"| {technique} | {precision:.2f} | {recall:.2f} | {f1:.2f} | {1000 * seconds:,.0f} |")
    peers = {name: results[name] for name in PEERS if name in results}
    for kind in FEATURE_SETS:
        print(f"\nFeatures: {kind}\n")
        rivals = {learner: results[f"{learner}, {kind}"] for learner in LEARNERS} | peers
        print(
            ranked(
                Precision={name: [each.precision for each in own] for name, own in rivals.items()},
                Recall={name: [each.recall for each in own] for name, own in rivals.items()},
                F1={name: [each.f1 for each in own] for name, own in rivals.items()},
                Time={name: [-each.seconds for each in own] for name, own in rivals.items()},
            )
        )
    print("\nFeature sets, by each site's mean F1 over the learners but ZeroR\n")
    sites = {
        kind: zip(*(results[f"{name}, {kind}"] for name in LEARNERS[:-1]), strict=True)
        for kind in FEATURE_SETS
    }
    print(ranked(F1={kind: [fmean(each.f1 for each in site) for site in own] for kind, own in sites.items()}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON", help="of an environment with the tools of peers.py")
    peers = parser.parse_args().peers
    report(measure(peers and str(Path(peers).absolute())))


if __name__ == "__main__":
    main()
