"""Five bookshops."""

import secrets
import time
from urllib.parse import parse_qsl

from flask import abort, make_response, redirect, request

from .site import Site, has_words


class Inkwell(Site):
    """One keyword box, numbered pages, and detail pages that say more."""

    name, domain, results_at = "inkwell", "books", "/s"
    shows = ("title", "author", "format", "isbn", "price")
    details = ("publisher", "pages")

    def results(self):
        words = request.args.get("q", "")
        found = [row for row in self.rows if words and has_words(row, words, "title", "author", "isbn")]
        return self.render(**self.paged(found, request.args.get("page", 1, int)))


class DustyShelf(Site):
    """Posts a fielded search in Windows-1252 with a token, and keeps it in the visitor's session."""

    name, domain, results_at = "dustyshelf", "books", "/results.asp"
    shows = ("title", "author", "publisher", "format", "isbn", "price")

    def __init__(self):
        super().__init__()
        self.sessions = {}
        self.route("/search.asp", self.search)

    def session(self):
        return self.sessions.get(request.cookies.get("ASPSESSIONID"))

    def render(self, **values):
        session = self.session() or {"id": secrets.token_hex(12), "token": secrets.token_hex(16)}
        self.sessions[session["id"]] = session
        response = make_response(super().render(token=session["token"], **values).encode("cp1252"))
        response.content_type = "text/html"
        response.set_cookie("ASPSESSIONID", session["id"])
        return response

    def search(self):
        asked, session = dict(parse_qsl(request.get_data(as_text=True), encoding="cp1252")), self.session()
        if not session or asked.get("__token") != session["token"]:
            abort(400, "Your session has expired. Please go back and try again.")
        session["asked"] = asked
        return redirect("results.asp")

    def results(self):
        if (asked := (self.session() or {}).get("asked")) is None:
            return redirect("/")
        boxes = {"txtT": "title", "txtA": "author", "txtP": "publisher", "txtI": "isbn"}
        found = [
            row
            for row in self.rows
            if all(has_words(row, asked.get(box, ""), attribute) for box, attribute in boxes.items())
            and asked.get("selB", "0") in ("0", row["format"][0])
        ]
        page = request.args.get("start", 0, int) // self.page_size + 1
        return self.render(asked=asked, **self.paged(found, page))


class LibrairieDuPassage(Site):
    """Sends an empty shell, which a script fills. A button loads more."""

    name, domain, results_at = "librairie-du-passage", "books", "/recherche"
    shows = ("title", "author", "format", "isbn", "price")
    needs_browser = True

    def __init__(self):
        super().__init__()
        self.route("/api/livres", self.books)

    def results(self):
        return self.render(shell=True)

    def books(self):
        found = [row for row in self.rows if has_words(row, request.args["mots"], "title", "author", "isbn")]
        return self.paged(found, request.args.get("page", 1, int))


class Marginalia(Site):
    """Lists its stock without a heading or a label. Only its form tells what the columns are."""

    name, domain, results_at = "marginalia", "books", "/stock.cgi"
    shows = ("title", "series", "author", "contributor", "price")
    page_size = 8

    def results(self):
        boxes = {"f1": "title", "f2": "author", "f3": "contributor", "f4": "series"}
        found = [
            row
            for row in self.rows
            if all(has_words(row, request.args.get(box, ""), attribute) for box, attribute in boxes.items())
        ]
        return self.render(**self.paged(found, request.args.get("p", 1, int)))


class Buecherkiste(Site):
    """One box with a menu of where to look. After every four searches it asks for a second's rest."""

    name, domain, results_at = "buecherkiste", "books", "/suche"
    shows = ("title", "author", "publisher", "format", "isbn", "price")

    def __init__(self):
        super().__init__()
        self.answered, self.closed_until = 0, 0.0

    def results(self):
        if self.answered == 4:
            self.answered, self.closed_until = 0, time.monotonic() + 1
        if time.monotonic() < self.closed_until:
            return "<h1>Zu viele Anfragen</h1><p>Bitte warten Sie einen Moment.", 429, {"Retry-After": "1"}
        self.answered += 1
        places = {"ti": ["title"], "au": ["author"], "vl": ["publisher"]}
        attributes = places.get(request.args.get("in"), ["title", "author", "publisher", "isbn"])
        found = [row for row in self.rows if has_words(row, request.args.get("begriff", ""), *attributes)]
        return self.render(**self.paged(found, request.args.get("seite", 1, int)))
