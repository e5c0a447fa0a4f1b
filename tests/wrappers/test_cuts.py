import pytest

from deepweave.wrappers.cuts import Span, learn_cut


def span(marked):
    """The value stands in square brackets."""
    start, end = marked.index("["), marked.index("]") - 1
    text = marked.replace("[", "").replace("]", "")
    return Span(text, start, end, (text[start:end],))


@pytest.mark.parametrize(
    ("examples", "text", "values"),
    [
        (["[Dune]"], "Emma (new)", ["Emma (new)"]),
        (["[Dune] by Frank Herbert"], "Far Shore by Ann Lee", ["Far Shore"]),
        (["Dune by [Frank Herbert]", "Far Shore by [Ann Lee]"], "Red Hill by Bo", ["Bo"]),
        (["[Dune] (Paperback)", "[Far Shore]"], "Red Hill (CD)", ["Red Hill"]),
        (["ISBN: 1 Publisher: [Ace Books]"], "Publisher: Tor", ["Tor"]),
        (["ISBN: 1 Publisher: [Ace Books]"], "ISBN: 2", []),
        (["Was: $12.00 Now: [$9.00]"], "Now: $5.00 Postage: $1.00", ["$5.00"]),
        (["From [$9.00] a night"], "Only $1,200.00", ["$1,200.00"]),
        (["[4.5] out of 5 stars"], "3 out of 5 stars", ["3"]),
        (["([28])"], "(1,204)", ["1,204"]),
        (["2006 [Audi] S4"], "2010 Ford Focus ST", ["Ford"]),
        (["Ace - [Paris] - 1999"], "Tor Books - New York - 2001", ["New York"]),
    ],
)
def test_a_cut_carries_over_to_other_texts(examples, text, values):
    assert learn_cut([span(each) for each in examples])(text) == values
