from hypothesis import example, given, settings
from hypothesis import strategies as st

from deepweave.pages.addresses import _resolved, web_address

STARTS = ["", "/", "//", "./", "../../", "//CDN.example/", "http://shop.example/", "https://shop.example:81/"]
BITS = ["a", "B7", "x.html", "/", ".", "..", "?", "#", "=", ";", ":", "%", "%2F", "é", " ", "@"]
BASES = [None, "https://shop.example/", "http://shop.example/a//b/find;s=1?q=moss#top"]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.sampled_from(STARTS), st.lists(st.sampled_from(BITS), max_size=5), st.sampled_from(BASES))
@example("../", ["book/12/?from=a/b#reviews"], BASES[2])
def test_the_short_way_for_ordinary_references_gives_the_same_address(start, bits, base):
    reference = start + "".join(bits)
    assert web_address(reference, base) == _resolved(reference, base)
