"""What known templates save, how often they apply, and how time grows with the records on a page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from corpus import Labelled
from ratios import Bench, Ratio, Row, print_table
from selectolax.lexbor import LexborHTMLParser
from template_pages import list_pages, write_copies

import deepweave
from deepweave.annotation import Analysis, Method, analyse
from deepweave.annotation.templates import Templates
from deepweave.ontology import Lexicon
from deepweave.pages import Page, read_document, skim_page
from deepweave.pages.reading import page_encoding
from deepweave.records import Glance
from deepweave.settings import Settings
from deepweave.values.name_words import word_list
from deepweave.workspace.batches import each_page, page_reader
from deepweave.workspace.results import page_result
from deepweave.workspace.templates import learn_templates

SUITES = ("books", "products", "automobiles")
LEARNED_FROM, COMPARED_PAGES = 50, 3
LAYOUTS = {
    "list": (
        "<ul>{}</ul>",
        "<li><h3><a href='/book/{0}'>{1}</a></h3><p>by {2}</p><p class=price>${3:.2f}</p></li>",
    ),
    "table": (
        "<table><tr><th>Title<th>Author<th>Price</tr>{}</table>",
        "<tr><td><a href='/book/{0}'>{1}</a><td>{2}<td>${3:.2f}</tr>",
    ),
}


def measure(bench: Bench) -> Iterator[Row]:
    yield from known_templates(bench)
    yield from growth(bench)


def known_templates(bench: Bench) -> Iterator[Ratio]:
    """Of each suite, the site whose page has the median size. Its template is learned beforehand."""
    pages, settings = 1000, deepweave.load_settings(jobs=1)
    for suite in SUITES:
        sites = sorted(list_pages(suite), key=lambda each: Path(each.path).stat().st_size)
        site = sites[len(sites) // 2]
        with TemporaryDirectory() as folder:
            files = write_copies(site, LEARNED_FROM + pages, Path(folder))
            templates = learn_templates([*files[:LEARNED_FROM]], site.lexicon.ontology, settings)
            ours = bench.seconds(partial(read_all, files[LEARNED_FROM:], templates, site.lexicon, settings))
            (bare,) = bench.turn_about(partial(decode_and_parse, files[LEARNED_FROM:]), turns=2)
        work = f"Known template, {pages:,} pages of {len(site.records)} {suite} / decoding and parsing"
        yield Ratio(work, ours, bare, at_most=3)


def read_all(files: list[str], templates: Templates, lexicon: Lexicon, settings: Settings) -> None:
    """What a batch does with each page: its typed records, and what names its source."""

    def step(page: Page) -> None:
        glance = Glance(page, lexicon, settings)
        analysis = templates.analyse(glance, settings.min_confidence)
        page_result(page.document.name, "", analysis.annotation, lexicon.ontology.attributes)
        templates.origin_of(glance)
        glance.page.discard()

    with page_reader(settings, skims=True) as read:
        if failure := next(filter(None, each_page([*files], read, step)), None):
            raise failure


def decode_and_parse(files: list[str]) -> None:
    for file in files:
        data = Path(file).read_bytes()
        LexborHTMLParser(data.decode(page_encoding(data, file), "replace"))


def growth(bench: Bench) -> Iterator[Ratio]:
    small, large = 1000, 10_000
    random = Random(0)
    for layout in LAYOUTS:
        for domain in ("books", None):
            # The first page pays for loading, and no two have the same texts, which would be remembered.
            page_seconds(bench, layout, 20, domain, random)
            turns = [
                [page_seconds(bench, layout, n, domain, random) for n in (small, large)] for _ in range(3)
            ]
            few, many = map(min, zip(*turns, strict=True))
            work = f"A {layout} of {large:,} records / {small:,}, {'with' if domain else 'without'} a domain"
            yield Ratio(work, many, few, at_most=12)


def page_seconds(bench: Bench, layout: str, count: int, domain: str | None, random: Random) -> float:
    words, given, surnames = (
        [word.title() for word in sorted(word_list(kind)) if word.isascii()]
        for kind in ("ordinary", "given", "surnames")
    )
    outer, record = LAYOUTS[layout]
    records = (
        record.format(
            random.randrange(10**9),
            " ".join(random.sample(words, 4)),
            f"{random.choice(given)} {random.choice(surnames)}",
            random.uniform(3, 300),
        )
        for _ in range(count)
    )
    with TemporaryDirectory() as folder:
        file = Path(folder, "results.html")
        file.write_text(f"<h1>Search results</h1>{outer.format(''.join(records))}", "utf-8")

        def extract() -> None:
            if (found := len(deepweave.extract(file, domain))) != count:
                raise RuntimeError(f"found {found} of the {count} records of a {layout}")

        return bench.seconds(extract)


def survey(site: Labelled) -> Counter[str]:
    """How a site's pages are read once its template is known, and whether the search agrees."""
    settings, counts = deepweave.load_settings(jobs=1), Counter(["sites"])
    with TemporaryDirectory() as folder:
        files = write_copies(site, LEARNED_FROM + COMPARED_PAGES, Path(folder))
        templates = learn_templates([*files[:LEARNED_FROM]], site.lexicon.ontology, settings)
        known = [template for each in templates.known.values() for template in each]
        counts["sites whose records a template finds"] += bool(known)
        counts["sites whose values it names too"] += any(template.namer for template in known)
        for file in files[LEARNED_FROM:]:
            glance = Glance(skim_page(read_document(file)), site.lexicon)
            quick = templates.analyse(glance, settings.min_confidence)
            counts["pages"] += 1
            if quick.annotation.records and not quick.readings:
                ours, searched = (
                    values_of(quick),
                    values_of(analyse(glance.context, settings.min_confidence, Method())),
                )
                counts["pages replayed, wholly or for most records"] += 1
                counts["values on those, by template or search"] += len(ours | searched)
                counts["values that both give"] += len(ours & searched)
    return counts


def values_of(analysis: Analysis) -> set[tuple[str, str, object]]:
    return {
        (record.text, name, value.typed)
        for record in analysis.annotation.records
        for name, values in record.values.items()
        for value in values
    }


def main() -> None:
    bench = Bench.from_command_line(__doc__)
    print_table(measure(bench))
    sites = [site for suite in SUITES for site in list_pages(suite)][:: 1 if bench.full else 5]
    print("\n| Templates | Count |\n| --- | --- |")
    for name, count in sum(map(survey, sites), Counter()).items():
        print(f"| {name.capitalize()} | {count:,} |")


if __name__ == "__main__":
    main()
