"""What the sites have in common: a database, a front page, paging, and a log of requests."""

from math import ceil

from flask import Flask, abort, render_template, request

from .stock import rows_of

ROBOTS = "User-agent: *\nDisallow: /account/\nDisallow: /checkout/\n"


class Site:
    name: str
    domain: str
    results_at: str  # the path that `results` answers
    shows: tuple[str, ...]  # the attributes on a page of results
    details: tuple[str, ...] = ()  # those that only a detail page has
    needs_browser = False
    page_size = 5
    address = ""  # known once it runs

    def __init__(self):
        self.rows = rows_of(self.domain, self.name)
        self.requests = []
        self.app = Flask(__name__)
        self.app.jinja_env.autoescape = True
        self.app.after_request(self.log)
        self.route("/", self.front)
        self.route("/robots.txt", lambda: (ROBOTS, {"Content-Type": "text/plain"}))
        self.route("/item/<int:number>", self.item)
        self.route(self.results_at, self.results)

    def route(self, path, view):
        self.app.add_url_rule(path, path, view, methods=["GET", "POST"])

    def log(self, response):
        self.requests.append((request.method, request.full_path.rstrip("?"), response.status_code))
        return response

    def render(self, **values):
        return render_template(f"{self.name}.jinja", **{"asked": request.values} | values)

    def front(self):
        return self.render()

    def item(self, number):
        return self.render(item=next((row for row in self.rows if row["id"] == number), None) or abort(404))

    def results(self):
        raise NotImplementedError

    def paged(self, found, page):
        """What a template needs to show one page of what was found. The first page is 1."""
        start = (page - 1) * self.page_size
        return {
            "rows": found[start : start + self.page_size],
            "start": start,
            "total": len(found),
            "page": page,
            "last": ceil(len(found) / self.page_size),
        }


def has_words(row, words, *attributes):
    text = " ".join(row[attribute] for attribute in attributes).casefold()
    return all(word in text for word in words.casefold().split())


def is_within(value, low, high):
    return (low is None or low <= value) and (high is None or value <= high)
