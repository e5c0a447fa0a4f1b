import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.wrappers.small_sites import card, lesson_from, plain_cards, read, shop

from deepweave.errors import RedesignError, WrapperError
from deepweave.examples import Example
from deepweave.pages import parse_page, read_document
from deepweave.wrappers import learn, load_wrapper, save_wrapper, wrapper_from_json, wrapper_to_json

PAGE = shop(plain_cards())
FIRST = {"name": "Oak table", "price": "$10.50"}
TEXT = wrapper_to_json(lesson_from((PAGE, FIRST)).wrapper)


def test_a_file_reads_back_as_it_was_written(tmp_path):
    save_wrapper(wrapper_from_json(TEXT), tmp_path / "w")
    assert wrapper_to_json(load_wrapper(tmp_path / "w")) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again(tmp_path, encoding):
    (tmp_path / "w").write_text(TEXT, encoding, newline="\r\n")
    assert read(load_wrapper(tmp_path / "w"), PAGE)[0] == FIRST


def test_a_file_holds_no_path_address_or_value(tmp_path):
    link = '<link rel="canonical" href="https://ann:hunter@shop.example/find?session=s3cr3t">'
    (tmp_path / "private.html").write_text(link + PAGE.replace("/item/", "/item;jsessionid=s3cr3t/"))
    page = parse_page(read_document(tmp_path / "private.html"))
    example = Example(
        str(tmp_path / "private.html"), {"name": ("Oak table",), "url": ("/item;jsessionid=s3cr3t/Oak",)}
    )
    text = wrapper_to_json(learn([(page, [example])]).wrapper)
    assert "shop.example" in text
    assert not [word for word in ("private", tmp_path.name, "hunter", "s3cr3t", "Oak", "oak") if word in text]


def test_names_that_css_would_misread_are_escaped():
    page = shop(plain_cards()).replace('"price"', '"2xl:w-[1/2],é"')
    wrapper = wrapper_from_json(wrapper_to_json(lesson_from((page, FIRST)).wrapper))
    assert (
        read(wrapper, page.replace("</ul></div><div class", card("Cot", "x") + "</ul></div><div class"))[0]
        == FIRST
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ('{"page": "a.html"}', "not a wrapper"),
        (TEXT.replace('"version": 1', '"version": 2'), "version '2'.*upgrade"),
        (TEXT.replace('"kind": "money"', '"kind": "cash"'), "'kind' of a field"),
        (TEXT.replace('"domain": null', '"domain": "../own.ttl"'), "'domain'"),
        (TEXT.replace('"anchor": null', '"anchor": "wood"'), "field 'wood'"),
        (TEXT.encode() + b" " * 10_000_000, "limit of 10,000,000 bytes"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(text, cause):
    with pytest.raises(WrapperError, match=rf"^shop\.wrapper: .*{cause}"):
        wrapper_from_json(text, "shop.wrapper")


def test_files_that_cannot_be_opened(tmp_path):
    with pytest.raises(WrapperError, match="none: No such file"):
        load_wrapper(tmp_path / "none")
    with pytest.raises(WrapperError, match="cannot be written"):
        save_wrapper(wrapper_from_json(TEXT), tmp_path / "none" / "w")


def slots(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list) and key not in ("inside", "around"):
            yield from slots(value)


ODD = [
    None,
    True,
    -1,
    0,
    10**9,
    0.5,
    "",
    "@",
    "@ a",
    "a b>",
    "\ud800",
    "name",
    "date",
    [],
    [[]],
    [{}],
    [""],
    {},
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.data())
def test_a_changed_file_is_refused_or_can_be_applied(data):
    wrapper = json.loads(TEXT)
    holder, key = data.draw(st.sampled_from(list(slots(wrapper))))
    holder[key] = data.draw(st.sampled_from(ODD))
    with suppress(WrapperError, RedesignError):
        assert len(read(wrapper_from_json(json.dumps(wrapper)), PAGE)) <= 6


def test_a_field_can_be_renamed_by_hand():
    renamed = wrapper_from_json(TEXT.replace('"name": "price"', '"name": "cost"'))
    before, after = (read(each, PAGE) for each in (wrapper_from_json(TEXT), renamed))
    assert [row["cost"] for row in after] == [row["price"] for row in before] != []
