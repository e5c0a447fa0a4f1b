from hypothesis import given, settings
from hypothesis import strategies as st

from deepweave.pages import make_document, parse_page
from deepweave.pages.flat import Flat
from deepweave.records.skeletons import VALUE, skeleton_of

PARTS = [
    *(
        "<div>",
        "</div>",
        "<p class='a b1'>",
        "</p>",
        "<b>",
        "</b>",
        "<s>",
        "<span hidden>",
        "</span>",
        "<br>",
    ),
    *("<i style='DISPLAY: none'>", "</i>", "<table><tr><td>", "<td>", "</table>", "<img alt=x>", "<o:p>"),
    *("<script>a<b</script>", "<!-- note -->", "<svg><g><text>x</text></g></svg>", "<style></style>"),
    *("<select><option>one</select>", "<template><p>later</template>", "<meta itemprop=a>", "<frameset>"),
    *("Price", " Dune ", "a  b", " ", "\n", "&nbsp;", "\u200b", "12"),
]
bodies = st.lists(st.sampled_from(PARTS), max_size=25).map(lambda parts: "<body>" + "".join(parts))


def gist(node, first):
    text = node.text if node.text in ("", "Price") else VALUE
    return (
        node.tag,
        node.index - first,
        node.end - first,
        node.depth,
        text,
        node.spaced,
        node.hidden,
        node.struck,
    )


@settings(max_examples=300, derandomize=True, deadline=None)
@given(bodies)
def test_flat_lists_have_the_nodes_in_their_places(html):
    page = parse_page(make_document(html))
    flat = Flat(page.dom)
    content = [position for position, text in enumerate(flat.texts) if text != ""]
    assert list(flat.places(content)) == [node.index for node in page.nodes]
    assert [flat.sources[position].mem_id for position in content] == [node.dom_id for node in page.nodes]
    assert [flat.texts[position] or "" for position in content] == [node.text for node in page.nodes]
    for position, node in zip(content, page.nodes, strict=True):
        spans = [tuple(flat.places(child)) for child in flat.children(flat.sources[position])]
        assert spans == [(child.index, child.end) for child in node.children]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(bodies)
def test_a_skeleton_is_the_nodes_without_their_values(html):
    page = parse_page(make_document(html))
    flat = Flat(page.dom)
    skeleton = skeleton_of(flat, (1, len(flat.texts)), "body", {"Price": "Price"})
    assert [gist(node, 0) for node in skeleton.nodes] == [gist(node, 1) for node in page.nodes[1:]]
