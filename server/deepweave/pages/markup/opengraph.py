"""OpenGraph's <meta> tags, as one item with schema.org's names."""

from __future__ import annotations

from deepweave.pages.markup.items import Draft, Item, finish
from deepweave.pages.page import Page

PREFIXES = ("og:", "product:", "book:", "books:")

_TYPES = {"product": "Product", "book": "Book", "books": "Book", "article": "Article", "website": "WebSite"}
# A name that is not here keeps its own, less the prefix: url, isbn, author, brand, description, site_name.
_NAMES = {
    "title": "name",
    "image:url": "image",
    "image:secure_url": "image",
    "locale": "inLanguage",
    "price:amount": "price",
    "price:currency": "priceCurrency",
    "sale_price:currency": "priceCurrency",
    "price:standard_amount": "listPrice",
    "original_price:amount": "listPrice",
    "retailer_item_id": "sku",
    "mfr_part_no": "mpn",
    "ean": "gtin",
    "upc": "gtin",
    "condition": "itemCondition",
    "release_date": "datePublished",
    "page_count": "numberOfPages",
    "tag": "keywords",
}


def opengraph_items(page: Page) -> list[Item]:
    stated: dict[tuple[str, str], None] = {}
    for meta in page.dom.tags("meta"):
        attrs = meta.attributes
        term = (attrs.get("property") or attrs.get("name") or "").strip().lower()
        if term.startswith(PREFIXES):
            name = term.removeprefix("og:")
            name = name.partition(":")[2] if name.startswith(PREFIXES) else name
            stated[_NAMES.get(name, name), " ".join((attrs.get("content") or "").split())] = None
    draft = Draft()
    for name, value in stated:
        draft.add(name, value)
    properties = draft.properties
    if sale := properties.pop("sale_price:amount", None):
        if (regular := properties.get("price")) and regular != sale:
            properties.setdefault("listPrice", regular)
        properties["price"] = sale
    kinds = [str(kind).lower().removeprefix("og:").partition(".")[0] for kind in properties.pop("type", ())]
    draft.types = [_TYPES[kind] for kind in kinds if kind in _TYPES]
    return finish([draft], "opengraph")
