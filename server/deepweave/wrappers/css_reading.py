"""Records found by how their values look, for a page whose classes and structure have changed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from selectolax.lexbor import LexborNode

from deepweave.errors import RedesignError
from deepweave.pages import TEXT, Node, Page
from deepweave.wrappers.candidates import Candidate, candidates_of, is_emphasis
from deepweave.wrappers.css import font_of
from deepweave.wrappers.css_areas import record_areas
from deepweave.wrappers.css_looks import looks
from deepweave.wrappers.grouping import Found, Row, keep_likeliest
from deepweave.wrappers.learners import Sample, choose, load_model
from deepweave.wrappers.learners.checks import index_in, is_text, list_of, map_of, row_of
from deepweave.wrappers.model import Field, Wrapper
from deepweave.wrappers.occurrences import dom_nodes

# A table or one tree reads a few features, and a redesign may change just those. Naive Bayes takes a rare
# kind of NA, such as an advert, for the field that it resembles.
_LEARNERS = ("svm", "tree-ensemble")
_JOINER = "\n"  # a node may hold several fields, and its label is their names
_MOST_SIBLINGS = 10**6


def learn_appearance(wrapper: Wrapper, readings: Sequence[tuple[Page, Sequence[Row]]]) -> dict[str, Any]:
    """`Wrapper.styles`, from what the wrapper reads on pages that were rendered with styles."""
    fields: dict[Node, set[str]] = defaultdict(set)
    groups: dict[Node, Node] = {}
    for page, rows in readings:
        for row in rows:
            tops = row.tops(page)
            groups |= dict.fromkeys(_within(page, tops), tops[0])
            for name, found in row.found.items():
                for node in filter(None, (_node_of(page, each.candidate) for each in found)):
                    fields[node].add(name)
    tags = sorted({node.tag for node in fields})
    samples = [
        Sample(flags, _JOINER.join(sorted(fields.get(node, ()))), groups.get(node, node.parent))
        for page, _ in readings
        for node, flags in looks(page.nodes, tags)
    ]
    model, _ = choose(samples, among=_LEARNERS)
    fonts = {
        field.name: sorted({font_of(node.style) for node, names in fields.items() if field.name in names})
        for field in wrapper.fields
        if field.reads_styles
    }
    rule = wrapper.records and _record_rule(readings)
    return {"tags": tags, "fonts": fonts, "records": rule, "model": model.to_json()}


def check_fonts(styles: Mapping[str, Any], page: Page, rows: Sequence[Row]) -> None:
    """A field that goes by styles would take any of its rivals on a page that has lost them."""
    for name, fonts in styles["fonts"].items():
        nodes = [_node_of(page, found.candidate) for row in rows for found in row.found.get(name, ())]
        if nodes and not any(node and font_of(node.style) in fonts for node in nodes):
            cause = f"no {name} looks as the wrapper's examples do; was the page saved with its style sheets?"
            raise RedesignError(page.document.name, cause)


def check_styles(styles: Mapping[str, Any]) -> None:
    """Raises ValueError unless `read_by_appearance` can use the data."""
    is_count, rule = index_in(0, _MOST_SIBLINGS), styles.get("records")
    if not (
        list_of(is_text)(styles.get("tags"))
        and map_of(list_of(is_text))(styles.get("fonts"))
        and (rule is None or row_of(is_text, is_count, is_count)(rule))
    ):
        raise ValueError("'styles' of the file is malformed")
    load_model(styles.get("model"))


def renamed_styles(styles: Mapping[str, Any], renamed: Mapping[str, str]) -> dict[str, Any]:
    def now(label: str) -> str:
        return _JOINER.join(renamed.get(name, name) for name in label.split(_JOINER))

    rule = styles.get("records")
    return dict(styles) | {
        "model": styles["model"] | {"labels": list(map(now, styles["model"]["labels"]))},
        "fonts": {now(name): fonts for name, fonts in styles["fonts"].items()},
        "records": rule and [now(rule[0]), *rule[1:]],
    }


def read_by_appearance(styles: Mapping[str, Any], fields: Sequence[Field], page: Page) -> list[Row]:
    model, dom = load_model(styles["model"]), dom_nodes(page)
    by_name = {field.name: field for field in fields}
    values: dict[str, dict[Node, Found]] = defaultdict(dict)
    for node, flags in looks(page.nodes, set(styles["tags"])):
        label, belief = max(model.scores(flags).items(), key=lambda item: item[1])
        for field in (by_name[name] for name in label.split(_JOINER) if name in by_name):
            for candidate in _candidates(dom[node.dom_id], field):
                if texts := field.cut(candidate.text):
                    _add_unless_nested(values[field.name], node, Found(candidate, texts, belief))
                    break
    rule = styles.get("records")
    places = sorted({node.index for found in values.values() for node in found})
    areas = record_areas(list(values[rule[0]]), places, *rule[1:]) if rule else [page.nodes[:1]]
    rows = [Row([dom[top.dom_id] for top in tops], {}) for tops in areas]
    row_of_node = {node: row for tops, row in zip(areas, rows, strict=True) for node in _within(page, tops)}
    for name, found in values.items():
        for node in filter(row_of_node.__contains__, found):
            row_of_node[node].found.setdefault(name, []).append(found[node])
    for row in rows:
        keep_likeliest(row.found, fields)
    return rows


def _within(page: Page, tops: Sequence[Node]) -> list[Node]:
    return page.nodes[tops[0].index : tops[-1].end]


def _node_of(page: Page, candidate: Candidate) -> Node | None:
    """The candidate's first text outside any emphasis, or else its element."""
    nodes = (page.node_of(each) for each in candidate.nodes)
    return next((node for node in nodes if node and node.tag == TEXT), page.node_of(candidate.element))


def _candidates(node: LexborNode, field: Field) -> Iterator[Candidate]:
    """The inverse of `_node_of`."""
    if node.is_element_node:
        yield from candidates_of(node, field.source)
    elif node.parent is not None:
        for candidate in candidates_of(node.parent, field.source):
            for run in (list(run) for _, run in groupby(candidate.nodes, _wraps_a_named_part)):
                if any(own.mem_id == node.mem_id for own in run):
                    yield Candidate(candidate.element, run)


def _wraps_a_named_part(node: LexborNode) -> bool:
    """A new span around the value's neighbour would pass for emphasis within the value."""
    return node.is_element_node and not all(map(is_emphasis, node.traverse()))


def _add_unless_nested(values: dict[Node, Found], node: Node, found: Found) -> None:
    """A wrapping element looks much like what it wraps, and only the likelier of them counts."""
    last = next(reversed(values), None)
    if last and node.index < last.end:
        if values[last].belief >= found.belief:
            return
        del values[last]
    values[node] = found


def _record_rule(readings: Sequence[tuple[Page, Sequence[Row]]]) -> list[Any]:
    """The field that most records have once, and the siblings of a record before and after that field's."""
    single = [
        (name, page, row, found[0].candidate)
        for page, rows in readings
        for row in rows
        for name, found in row.found.items()
        if len(found) == 1
    ]
    counts = Counter(name for name, *_ in single)
    lengths: Counter[str] = Counter()
    for name, *_, candidate in single:
        lengths[name] += len(candidate.text)
    # Of equals the longest: every record has a title, and not always a price.
    anchor = max(counts, key=lambda name: (counts[name], lengths[name]), default="")
    extents = Counter(
        (place, len(tops) - place - 1)
        for name, page, row, candidate in single
        if name == anchor and (node := page.node_of(candidate.first)) and (tops := row.tops(page))
        for place, top in enumerate(tops)
        if top.index <= node.index < top.end
    )
    return [anchor, *max(extents, key=extents.__getitem__, default=(0, 0))]
