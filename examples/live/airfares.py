"""Two travel agents."""

from datetime import datetime

from flask import request

from .site import Site
from .stock import AIRPORTS


class Agent(Site):
    domain = "airfares"
    shows = ("airline", "flightNumber", "origin", "destination", "departure", "arrival", "price")

    def render(self, **values):
        return super().render(airports=AIRPORTS, **values)

    def flights(self, origin, destination, written_day, spelling, page):
        try:
            day = datetime.strptime(written_day, spelling).date()
        except ValueError:
            return self.render(error="Please enter a valid departure date.")
        codes = {name.upper(): code for code, city in AIRPORTS.items() for name in (code, city)}
        origin, destination = codes.get(origin.strip().upper()), codes.get(destination.strip().upper())
        if not (origin and destination):
            return self.render(error="Please tell us where you are flying from and to.")
        wanted = (origin, destination, day.isoformat())
        found = [row for row in self.rows if (row["origin"], row["destination"], row["date"]) == wanted]
        return self.render(origin=origin, destination=destination, day=day, **self.paged(found, page))


class Farefinch(Agent):
    """Places to type in, and the date with its month first."""

    name, results_at = "farefinch", "/flights"
    shows = (*Agent.shows, "date")

    def results(self):
        asked = [request.args.get(name, "") for name in ("from", "to", "depart")]
        return self.flights(*asked, "%m/%d/%Y", request.args.get("page", 1, int))


class NorthernTravel(Agent):
    """Posts menus of airports, days and months. The next page is a button that posts them again."""

    name, results_at = "northern-travel", "/desk/availability"

    def results(self):
        origin, destination, day, month = (request.form.get(name, "") for name in ("dep", "arr", "dd", "my"))
        return self.flights(origin, destination, f"{day} {month}", "%d %Y%m", request.form.get("set", 1, int))
