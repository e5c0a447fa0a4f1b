"""The sites' databases: rows by ontology attribute, invented from a seed, so the same at every start."""

import csv
from datetime import date, datetime, timedelta
from itertools import product
from pathlib import Path
from random import Random

from stdnum import ean

PUBLISHERS = ["Tallow Lane Press", "Heron & Quill", "Lanternfish Books", "Marlow House"]
ILLUSTRATORS = ["Edith Varley", "Tom Ashgrove", "Nora Pell", "Hugh Lindqvist", "Clara Winstead"]
MODELS = {
    "Ford": ["Fiesta", "Focus", "Kuga", "Mondeo"],
    "Volkswagen": ["Golf", "Passat", "Polo"],
    "Toyota": ["Yaris", "Corolla"],
    "Honda": ["Civic", "Jazz"],
    "Renault": ["Clio"],
}
AIRPORTS = {"MAN": "Manchester", "ATH": "Athens", "LIS": "Lisbon", "DUB": "Dublin"}
AIRLINES = {"Lufthansa": "LH", "KLM": "KL", "British Airways": "BA", "Air France": "AF"}
# The first two become each other if the day and the month are swapped.
DAYS = [date(2030, 6, 3), date(2030, 3, 6), date(2030, 6, 17)]


def books(seed):
    """Every shop has most of the same editions, at its own prices."""
    shop = Random(seed)
    with Path(__file__).with_name("books.csv").open(encoding="utf-8") as file:
        works = list(csv.DictReader(file))
    for number, work in enumerate(works):
        edition, digits = Random(work["title"]), f"978199984{number * 23 + 101}"
        if shop.random() < 0.9:
            yield work | {
                "isbn": digits + ean.calc_check_digit(digits),
                "publisher": edition.choice(PUBLISHERS),
                "contributor": edition.choice(ILLUSTRATORS),
                "format": edition.choice(["Paperback", "Hardcover"]),
                "published": str(edition.randint(1996, 2023)),
                "pages": edition.randint(180, 900),
                "price": round(edition.randint(6, 28) + shop.randint(-2, 3) + shop.choice([0.5, 0.95]), 2),
            }


def automobiles(seed):
    dealer = Random(seed)
    for make, models in MODELS.items():
        for model in models * 3:
            age = dealer.randint(1, 11)
            yield {
                "make": make,
                "model": model,
                "year": 2025 - age,
                "price": (dealer.randint(190, 240) - age * 14) * 100 - 5,
                "mileage": age * dealer.randint(600, 1300) * 10,
                "fuel": dealer.choice(["Petrol", "Diesel", "Hybrid"]),
                "transmission": dealer.choice(["Manual", "Automatic"]),
                "color": dealer.choice(["Red", "Blue", "Black", "White"]),
            }


def airfares(seed):
    """Every agent sells the same flights, at its own fares."""
    agent = Random(seed)
    for (origin, destination), day in product([("MAN", "ATH"), ("ATH", "MAN"), ("DUB", "LIS")], DAYS):
        timetable = Random(f"{origin}{day}")
        for hour in range(6, timetable.randint(15, 19), 1 if origin == "MAN" else 3):
            airline = timetable.choice(list(AIRLINES))
            departure = datetime(day.year, day.month, day.day, hour, timetable.randrange(0, 60, 5))
            arrival = departure + timedelta(minutes=timetable.randrange(170, 290, 5))
            yield {
                "airline": airline,
                "flightNumber": f"{AIRLINES[airline]}{timetable.randint(1000, 2999)}",
                "origin": origin,
                "destination": destination,
                "date": day.isoformat(),
                "departure": departure.time().isoformat(),
                "arrival": arrival.time().isoformat(),
                "price": timetable.randint(80, 260) + agent.randint(0, 20),
            }


def rows_of(domain, seed):
    invent = {"books": books, "automobiles": automobiles, "airfares": airfares}[domain]
    return [row | {"id": 4100 + 37 * place} for place, row in enumerate(invent(seed))]
