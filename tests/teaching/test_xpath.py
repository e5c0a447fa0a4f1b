import pytest
from lxml import html

import deepweave
from deepweave.wrappers.describing import xpath_export

ROWS = [
    ("Oak Table", "Ann Lee", "12.50"),
    ("Pine Shelf", "Bo Tran", "8.00"),
    ("Ash Stool", "Cy Moss", "30.25"),
]


@pytest.fixture
def exported(tmp_path):
    """The export, and what lxml makes of it on the example's page."""

    def export(content, **fields):
        (page := tmp_path / "page.html").write_text(f"<h1>Furniture</h1>{content}")
        wrapper = deepweave.learn([{"page": page, "fields": fields}], styles=False).wrapper
        paths = xpath_export(wrapper)
        records = html.parse(page).xpath(paths["records"]) if paths["records"] else []
        return paths, [tuple(each.xpath(path) for path in paths["fields"].values()) for each in records]

    return export


@pytest.mark.parametrize(
    ("around", "record"),
    [
        ("<table><tr><th>Name<th>Maker<th>Price{}</table>", "<tr><td>{}<td>{}<td>{}"),
        ("<div>{}</div>", "<b>{}</b><br>{}<br>Price: {}<hr>"),
        ("<dl>{}</dl>", "<dt>{}</dt><dd><i>{}</i> <u>{}</u></dd>"),
        ("<div>{}</div>", "<div class=\"it's\"><h2>{}</h2><p>Maker's name: {} | Price: {}</p></div>"),
    ],
)
def test_lxml_gives_the_wrappers_values(exported, around, record):
    content = around.format("".join(record.format(*row) for row in ROWS))
    assert exported(content, name="Pine Shelf", maker="Bo Tran", price="8.00")[1] == ROWS


def test_several_values_and_links(exported):
    content = "".join(
        f"<div class=item><a href='/p/{name[:3]}'>{name}</a><ul><li>{maker}<li>Di {name[:3]}son</ul></div>"
        for name, maker, _ in ROWS
    )
    _, rows = exported(content, name="Oak Table", link="/p/Oak", makers=["Ann Lee", "Di Oakson"])
    assert rows[2] == ("Ash Stool", "/p/Ash", ["Cy Moss", "Di Ashson"])


def test_a_field_that_lxml_reads_differently_is_left_out(exported):
    content = "".join(
        f"<div class=item><h2>{name}</h2><p>{maker.replace(' ', '<script>x()</script> ')}</p></div>"
        for name, maker, _ in ROWS
    )
    paths, rows = exported(content, name="Oak Table", maker="Ann Lee")
    assert (paths["left_out"], rows) == (["maker"], [row[:1] for row in ROWS])
