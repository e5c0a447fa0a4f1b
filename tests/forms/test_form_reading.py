import pytest

from deepweave.forms import forms_of, keyword_boxes, programmer_attributes, search_forms, user_attributes


def labels(form):
    return {field.name: field.label for field in form.fields}


def test_figure_2_names_are_cut_at_symbols_capitals_and_keywords_and_put_together_again(page):
    (form,) = forms_of(
        page("""<form><label>city</label>
        <input name="Departure_city"> <input name="Depart_date">
        <input name="Departurecity"> <input name="DepartureYearMonth"></form>""")
    )
    assert sorted(programmer_attributes(form)) == sorted([
        "Departure", "city", "Departure city", "Depart", "date", "Depart date",
        "Year", "Month", "Departure Year", "Year Month", "Departure Year Month",
    ])  # fmt: skip


def test_a_name_is_cut_only_at_a_keyword_of_its_form(page):
    forms = forms_of(
        page("""<form><label>City</label><input name="departurecity"></form>
        <form><label>To</label><input name="departurecity"><input name="total"></form>""")
    )
    assert [programmer_attributes(form) for form in forms] == [
        ["departure", "city", "departure city"],
        ["departurecity", "total"],
    ]


def test_figure_3_texts_and_options_are_cut_at_symbols(page):
    (form,) = forms_of(
        page("""<form><table>
        <tr><td>Passengers:</td><td><select name="n"><option>1<option>2</select></td></tr>
        <tr><td>Cabin Class:</td><td><select name="c">
          <option>Coach (lowest avail.)<option>Restricted Coach<option>Coach</select></td></tr>
        </table></form>""")
    )
    assert user_attributes(form) == [
        "Passengers", "Cabin Class", "1", "2", "Coach", "lowest avail.", "Restricted Coach",
    ]  # fmt: skip
    assert labels(form) == {"n": "Passengers", "c": "Cabin Class"}


@pytest.mark.parametrize(
    "fields",
    [
        "<input name=a id=x><input name=b id=y><label for=y>Age</label><label for=x>Breed *</label>",
        "<label>Breed <input name=a></label><label><select name=b><option>3</select> Age</label>",
        '<i id=p>Age</i><input name=a aria-label="Breed"><input name=b aria-labelledby="p">',
        "<h3>Find a dog</h3>Breed: <input name=a><br><b>Age</b>: <input name=b>",
        "<p>Breed</p><p>(one only)</p><input name=a> <a href=/help>Help</a><p>Age</p><input name=b>",
        "<table><tr><td>Breed<td><input name=a><tr><td>Age<td><input name=b></table>",
        "<table><tr><td colspan=2>Breed<td>Age<tr><td><input name=a><td><td><input name=b></table>",
        "<input name=a placeholder=Breed><select name=b><option value=''>Age<option>3</select>",
    ],
)
def test_each_field_is_paired_with_its_label(page, fields):
    (form,) = forms_of(page(f"<p>Welcome</p><form>{fields}<button>Go</button></form>"))
    assert labels(form) == {"a": "Breed", "b": "Age"}


@pytest.mark.parametrize(
    "group",
    [
        "Size: <input type=radio name=s value=1> Small <input type=radio name=s value=2 checked> Large<br>",
        "<fieldset><legend>Size</legend><label><input type=checkbox name=s value=1>Small</label>"
        "<label><input type=checkbox name=s value=2 checked>Large</label></fieldset>",
    ],
)
def test_buttons_that_share_a_name_are_one_field(page, group):
    (form,) = forms_of(page(f"<form>{group}<input name=next></form>"))
    assert labels(form) == {"s": "Size", "next": ""}
    assert [option[:3] for option in form.fields[0].options] == [("Small", "1", False), ("Large", "2", True)]


def test_a_search_form_is_told_from_the_others(page):
    shop = page("""
    <form action="/session" method="post"><input name="u"><input type="password" name="p"></form>
    <form action="/list" method="post">Find out first! <input name="addr" placeholder="Your e-mail">
      <button>Subscribe</button></form>
    <form action="/add">Quantity <input name="qty" value="1"><button>Add to cart</button></form>
    <form action="/search"><select name="sort"><option>Price<option>Relevance</select></form>
    <form><select name="lang"><option>English<option>Deutsch</select></form>
    <form action="/katalog"><input name="begriff"><input type="image" alt="Suchen" src="los.png"></form>
    <form action="/index.php"><input name="q"></form>""")
    purposes = [form.purpose for form in forms_of(shop)]
    assert purposes == ["account", "message", "order", "other", "other", "search", "search"]
    assert [box.name for form in search_forms(shop) for box in keyword_boxes(form)] == ["begriff", "q"]


def test_a_box_for_one_attribute_is_no_keyword_box(page):
    (form,) = search_forms(page("<form>Breed <input name=b> Keywords <input name=w><button>Search</button>"))
    assert [box.name for box in keyword_boxes(form)] == ["w"]


def test_a_form_keeps_what_a_browser_would_submit(page):
    form, other = forms_of(
        page("""<form id=f action="../find?x=1" method=POST accept-charset=latin1>
        <input type=hidden name=token value=7><input name=q value=owl disabled list=birds>
        <select name=a><option value=1>One<optgroup label=More><option selected> Two </optgroup></select>
        <select name=b><option value=first>1<option>2</select><input type=checkbox name=c checked>
        <textarea name=t>Hi</textarea><button name=go value=now>Search</button></form>
        <datalist id=birds><option value=Wren></datalist>
        <form action="javascript:run()"><input name=far form=f><input name=own></form>""")
    )
    assert (form.action, form.method) == ("https://shop.example/find?x=1", "post")
    assert form.attrs["accept-charset"] == "latin1"
    assert [(control.type, control.name, control.value) for control in form.controls] == [
        ("hidden", "token", "7"), ("text", "q", "owl"), ("select", "a", "Two"), ("select", "b", "first"),
        ("checkbox", "c", "on"), ("textarea", "t", "Hi"), ("submit", "go", "now"), ("text", "far", ""),
    ]  # fmt: skip
    assert "disabled" in form.controls[1].attrs
    assert [option.text for option in form.fields[0].options] == ["Wren"]
    assert form.fields[1].options[1].group == "More"
    assert (other.action, other.method, list(labels(other))) == (None, "get", ["own"])


def test_a_form_between_a_tables_rows_owns_the_controls_up_to_its_end_tag(page):
    (form,) = forms_of(
        page("""<!-- <form> --><table><form action=/s><tr><td>Breed<td><input name=a></tr>
        <tr><td>Age<td><input name=b></tr></form><tr><td><input name=stray></table>""")
    )
    assert labels(form) == {"a": "Breed", "b": "Age"}
