"""Two markets for used cars."""

from flask import request

from .site import Site, has_words, is_within


def _range(low, high):
    return request.args.get(low, type=int), request.args.get(high, type=int)


class Forecourt(Site):
    """Menus, radio buttons, a price range in steps, and detail pages that say more."""

    name, domain, results_at = "forecourt", "automobiles", "/search"
    shows = ("make", "model", "year", "mileage", "fuel", "transmission", "price")
    details = ("color",)

    def results(self):
        found = [
            row
            for row in self.rows
            if request.args.get("mk", "") in ("", row["make"].lower())
            and request.args.get("ft", "any") in ("any", row["fuel"].lower())
            and is_within(row["price"], *_range("pf", "pt"))
        ]
        return self.render(**self.paged(found, request.args.get("pg", 1, int)))


class Wagenmarkt(Site):
    """Ranges to type in. The first results are in the page, and scrolling brings the rest."""

    name, domain, results_at = "wagenmarkt", "automobiles", "/suche"
    shows = ("make", "model", "year", "mileage", "fuel", "transmission", "color", "price")
    needs_browser = True

    def results(self):
        found = [
            row
            for row in self.rows
            if has_words(row, request.args.get("marke", ""), "make")
            and has_words(row, request.args.get("modell", ""), "model")
            and is_within(row["price"], *_range("preis_von", "preis_bis"))
            and is_within(row["year"], *_range("ez_von", "ez_bis"))
        ]
        return self.render(**self.paged(found, request.args.get("teil", 1, int)))
