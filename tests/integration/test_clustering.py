from hypothesis import given, settings
from hypothesis import strategies as st

from deepweave.integration.entities import Keys, clusters_of
from deepweave.ontology import load_ontology

KEYS = Keys(load_ontology("books"))
CHOICES = {
    "author": ["Frank Herbert", "Herbert, F."],
    "format": ["Paperback", "Hardcover"],
    "published": ["2005", "2005-08", "1965"],
    "isbn": ["9780441013593", "9780340960196"],
}
books = st.fixed_dictionaries(
    {"title": st.sampled_from([["Dune"], ["Dune: A Novel"]])},
    optional={name: st.sampled_from([[value] for value in values]) for name, values in CHOICES.items()},
)


def grouped(records, order):
    profiles = {f"{rank}": KEYS.profiles([records[place]])[0] for rank, place in enumerate(order)}
    return {frozenset(order[int(rank)] for rank in cluster) for cluster in clusters_of(profiles, {})}


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(books, min_size=2, max_size=8), st.randoms())
def test_groups_ignore_order_and_never_hold_two_isbns(records, chance):
    order = list(range(len(records)))
    groups = grouped(records, order)
    chance.shuffle(order)
    assert grouped(records, order) == groups
    isbns = [{isbn for place in group for isbn in records[place].get("isbn", ())} for group in groups]
    assert all(len(own) <= 1 for own in isbns)
    assert sum(map(len, isbns)) == len(set().union(*isbns))
