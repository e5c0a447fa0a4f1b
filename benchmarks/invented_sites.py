"""Result pages of invented sites in domains that are not built in, with their right answers."""

from __future__ import annotations

import tomllib
from collections.abc import Callable
from datetime import date
from html import escape
from pathlib import Path
from random import Random
from typing import NamedTuple

SITES = 10
Pair = tuple[str, str]  # a label and a value


class Field(NamedTuple):
    name: str = ""
    labels: str = ""
    words: tuple[str, ...] = ()
    numbers: tuple[float, ...] = ()  # the least and the most steps, and a step's size
    spellings: str = "{}"
    answer: str = ""  # how the right answer spells the number
    dates: str = ""
    towns: str = ""  # each site has a few of them
    share: float = 1.0  # of the sites
    is_count: bool = False  # whether its label follows it where a site has no others: "3 rooms"
    is_grouped: bool = True
    is_headline: bool = False  # whether some sites put it before the record's name

    def value(self, random: Random, site: int, language: str) -> tuple[str, object]:
        """As it is shown, and as it is meant."""
        spellings = (self.dates or self.spellings).split("|")
        spelling = spellings[site % len(spellings)]
        if self.dates:
            day = date(2024, random.randint(1, 12), random.randint(13, 28))
            return day.strftime(spelling), day.isoformat()
        if self.numbers:
            least, most, step = self.numbers
            number = round(random.randint(least, most) * step, 2)
            digits = format(number, "," * self.is_grouped + (".2f" if step == 0.01 else "g"))
            digits = digits.translate(str.maketrans(",.", ".,")) if language == "de" else digits
            return spelling.format(digits), self.answer.format(number) or number
        text = " ".join(random.choice(options.split("|")) for options in self.words)
        if self.towns:
            text = f"{random.randint(10000, 99999)} " * (site % 3 > 0)
            text += random.choice(self.towns.split()[site : site + 4])
            text += random.choice(["", "-Mitte", "-Nord", "-Altstadt", "-West"])
        return text, text


DOMAINS = {
    name: (domain["language"], [Field(**field) for field in domain["fields"]])
    for name, domain in tomllib.loads(
        Path(__file__).with_name("invented_domains.toml").read_text("utf-8")
    ).items()
}


def _each(template: str, pairs: list[Pair], between: str = "") -> str:
    return between.join(template.format(label=label, value=value) for label, value in pairs)


_LAYOUTS: list[Callable[[list[Pair]], str]] = [
    lambda pairs: _each("<b>{label}:</b> {value}<br>", pairs),
    lambda pairs: f"<dl>{_each('<dt>{label}</dt><dd>{value}</dd>', pairs)}</dl>",
    lambda pairs: _each("<td>{value}</td>", pairs),
    lambda pairs: _each("<div class='fact'><strong>{value}</strong><small>{label}</small></div>", pairs),
    lambda pairs: f"<ul>{_each('<li>{value}</li>', pairs)}</ul>",
    lambda pairs: f"<p>{_each('{value}', pairs, ' | ')}</p>",
    lambda pairs: f"<p>{_each('{label}: {value}', pairs, ' · ')}</p>",
    lambda pairs: _each("<div><span>{label}</span> <span>{value}</span></div>", pairs),
]
_TABLE, _UNLABELLED = 2, (4, 5)


def invented_site(domain: str, number: int) -> tuple[str, list[dict]]:
    """A page, and its records as the corpus's truth has them."""
    language, (head, *fields) = DOMAINS[domain]
    random, layout = Random(f"{domain} {number}"), number % len(_LAYOUTS)
    fields = [field for field in fields if random.random() < field.share]
    if layout in _UNLABELLED:
        fields = [field for field in fields if field.name]
    labels = [random.choice(field.labels.split("|")) for field in fields]
    rows, records = [], []
    for place in range(random.randint(8, 14)):
        title = head.value(random, number, language)[0]
        record = {"key": title, "text": title, "fields": {head.name: [title]}, "shown": {head.name: [title]}}
        pairs, heading = [], f"<a href='/item/{place}'>{escape(title)}</a>"
        for field, label in zip(fields, labels, strict=True):
            if layout != _TABLE and random.random() < 0.06:
                continue
            text, value = field.value(random, number, language)
            is_counted = field.is_count and layout in _UNLABELLED
            if field.is_headline and number % 3 and layout != _TABLE:
                dashed = heading.replace(">", f">{escape(text)} - ", 1)
                heading = (
                    dashed if number % 6 == 1 else f"<a href='/by/{place}'>{escape(text)}</a><br>{heading}"
                )
            else:
                pairs.append((label, escape(f"{text} {label}" if is_counted else text)))
            record["text"] += f" {text}"
            if field.name:
                record["fields"][field.name], record["shown"][field.name] = [value], [text]
        facts = _LAYOUTS[layout](pairs)
        rows.append(
            f"<tr><td>{heading}</td>{facts}</tr>"
            if layout == _TABLE
            else f"<div class='hit'><img src='/{place}.jpg'><h3>{heading}</h3>{facts}</div>"
        )
        records.append(record)
    results = "".join(rows)
    if layout == _TABLE:
        results = (
            f"<table><tr><th></th>{''.join(f'<th>{label}</th>' for label in labels)}</tr>{results}</table>"
        )
    menu = "".join(f"<li><a href='/{word}'>{word}</a></li>" for word in ("Home", "Blog", "Login", "Info"))
    page = (
        f"<html lang='{language}'><head><link rel='canonical' href='https://{domain}{number}.example/s'></head>"
        f"<body><nav><ul>{menu}</ul></nav>"
        f"<main>{results}</main><footer>© {domain}{number}</footer></body></html>"
    )
    return page, records
