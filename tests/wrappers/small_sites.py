"""Small sites, and the shortest way from their examples to records."""

from deepweave.examples import Example
from deepweave.pages import make_document, parse_page, skim_page
from deepweave.wrappers import apply_wrapper, learn, wrapper_from_json, wrapper_to_json

NAMES = [
    "Oak table", "Pine shelf with doors", "Walnut desk", "Birch stool", "Teak garden bench", "Maple chair",
    "Cherry wardrobe", "Ash coat stand", "Elm chest of drawers", "Beech bed frame",
]  # fmt: skip
MENU = "".join(
    f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "Tables", "Chairs", "Beds", "Help")
)


def site(main, title="Furniture"):
    return (
        f'<html lang="en"><title>{title}</title><body><div class="top"><ul class="menu">{MENU}</ul></div>'
        f'<div id="main">{main}</div><div class="foot"><p>Open every day</p></div></body></html>'
    )


def card(name, price, extra=""):
    return (
        f'<li class="card"><a href="/item/{len(name)}"><img src="/{len(name)}.jpg" alt=""></a>'
        f'<h3 class="name"><a href="/item/{name[:3]}">{name}</a></h3>'
        f'<p class="cost"><span class="price">{price}</span></p>{extra}<button>Add to cart</button></li>'
    )


def shop(cards):
    return site(f'<ul class="results">{"".join(cards)}</ul>')


def plain_cards(names=NAMES[:6], base=10):
    return [card(name, f"${base + number}.50") for number, name in enumerate(names)]


def lesson_from(*taught, ontology=None, compare=False):
    """Each is a page's HTML and then its examples."""
    pages = []
    for number, (html, *rows) in enumerate(taught):
        fields = [{k: (v,) if isinstance(v, str) else tuple(v) for k, v in row.items()} for row in rows]
        examples = [Example(f"{number}.html", each) for each in fields]
        pages.append((parse_page(make_document(html, f"{number}.html")), examples))
    return learn(pages, ontology, compare=compare)


def taught(*pages, ontology=None):
    return wrapper_from_json(wrapper_to_json(lesson_from(*pages, ontology=ontology).wrapper))


def annotation_of(wrapper, html, ontology=None):
    return apply_wrapper(wrapper, skim_page(make_document(html, "new.html")), ontology)


def read(wrapper, html):
    """The values as shown, with a list for a field of several, and without units."""
    return [
        {
            field.name: [value.shown for value in values] if field.many else values[0].shown
            for field in wrapper.fields
            if (values := record.values.get(field.name))
        }
        for record in annotation_of(wrapper, html).records
    ]
