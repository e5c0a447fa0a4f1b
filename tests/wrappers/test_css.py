import pytest

from deepweave.pages import make_document, parse_page, read_document
from deepweave.wrappers.css import css_features


def features_of(page, text):
    return css_features(next(node for node in page.nodes if node.text == text))


@pytest.fixture(scope="module")
def page(renderer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "page_files").mkdir()
    (folder / "page_files/main.css").write_text(
        """div {background: #0080ff url(secret.png)} i {color: oklch(62.8% 0.2577 29.23)} u {color: lime}
        b {font: italic bold x-large "Courier New", Tahoma; vertical-align: sub; margin-left: -2.5px}
        u {vertical-align: 3px}"""
    )
    (folder / "page.html").write_text(
        '<link rel=stylesheet href="page_files/main.css"><div><i>was</i> or <b>now</b> or <u>soon</u></div>'
    )
    return renderer.render(read_document(str(folder / "page.html")), styles=True)


def test_the_five_categories(page):
    features = features_of(page, "now")
    assert features["font-weight=700"] == features["font-style=italic"] == 1
    assert (features["vertical-align"], features["margin-left"]) == (-40_000, -2.5)
    assert features["font-size"] == 24
    assert [features_of(page, "or").get(f"background-color.{c}", 0) for c in "RGB"] == [0, 128, 255]
    assert features["font-family=courier new"] == features["font-family=tahoma"] == 1


def test_the_parent_and_siblings_count_too(page):
    features = features_of(page, "now")
    assert features["parent.display=block"] == 1
    assert (features["next.color.G"], features["next.vertical-align"]) == (255, 3)
    assert not any(name.startswith("previous.") for name in features_of(page, "was"))


def test_a_colour_from_another_space_is_in_rgb(page):
    features = features_of(page, "was")
    assert [features.get(f"color.{c}", 0) for c in "RGB"] == pytest.approx([255, 0, 0], abs=2)


def test_an_images_address_is_no_feature(page):
    assert [name for name in features_of(page, "or") if name.startswith("background-image")] == [
        "background-image=url"
    ]


def test_there_are_none_unless_styles_were_asked_for(renderer):
    document = make_document("<p>text")
    assert features_of(parse_page(document), "text") == features_of(renderer.render(document), "text") == {}
