"""Whether a wrapper uses styles, which need a browser."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from deepweave.errors import DeepweaveError
from deepweave.examples import Example
from deepweave.ontology import Ontology
from deepweave.pages import Page, Renderer
from deepweave.settings import Settings
from deepweave.wrappers.applying import rows_by_structure
from deepweave.wrappers.css import styles_of
from deepweave.wrappers.css_reading import learn_appearance
from deepweave.wrappers.learning import learn
from deepweave.wrappers.training import Lesson

LEAST_GAIN = 0.02  # of F1; less is one value more or less in a few dozen, and not worth a browser


def learn_with_styles(
    pages: Sequence[tuple[Page, Sequence[Example]]],
    ontology: Ontology | None = None,
    *,
    styles: bool | None = None,
    compare: bool = False,
    settings: Settings | None = None,
) -> tuple[Lesson, str]:
    """The lesson, and what the user should know of its styles. Without `styles`, the figure decides."""
    plain = learn(pages, ontology, compare=compare)
    can_improve = plain.f1 <= plain.attainable - LEAST_GAIN
    if not (can_improve if styles is None else styles):
        return plain, ""
    try:
        with Renderer(settings) as renderer:
            pages = [(renderer.render(page.document, styles=True), examples) for page, examples in pages]
    except DeepweaveError as error:
        return plain, f"Learned without styles: {error}"
    rendered = [page for page, _ in pages]
    with styles_of(rendered):
        styled = learn(pages, ontology, compare=compare) if can_improve else plain
        helps = styled.wrapper.reads_styles and styled.f1 >= plain.f1 + LEAST_GAIN
        if not (helps or styles):
            return plain, "Styles do not raise the cross-validated F1, so the wrapper needs no browser."
        lesson = styled if helps else plain
        readings = [(page, rows_by_structure(lesson.wrapper, page)) for page in rendered]
    wrapper = replace(lesson.wrapper, styles=learn_appearance(lesson.wrapper, readings))
    gain = f"Styles raise the cross-validated F1 from {plain.f1:.2f} to {styled.f1:.2f}. " if helps else ""
    return replace(lesson, wrapper=wrapper), f"{gain}The wrapper uses styles, so it reads pages in a browser."
