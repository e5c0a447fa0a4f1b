from deepweave.evolution.from_forms import attributes_from_forms
from deepweave.pages import make_document, parse_page


def attributes(*forms):
    pages = (f"<form action=/search>{form}<button>Search</button></form>" for form in forms)
    found = attributes_from_forms(parse_page(make_document(page, "form.html")) for page in pages)
    return {attribute.name: attribute for attribute in found}


def select(name, *options):
    return f"<select name={name}>{''.join(f'<option>{option}' for option in options)}</select>"


def kinds(found):
    return {name: attribute.kind.value for name, attribute in found.items()}


def aliases(attribute):
    return [alias.text for alias in attribute.aliases]


def test_fields_merge_across_sites_by_label_name_options_and_known_synonyms():
    found = attributes(
        f"Breed {select('b', 'Any breed', 'Beagle (12)', 'Collie (3)', 'Pug (1)')} Shelter <input name=s>",
        f"Select breeds: {select('f1', 'BEAGLE', 'Whippet')} Rescue centre <input name=txtShelter>",
        f"Rasse {select('r', 'Alle', 'Beagle', 'Collie', 'Dackel')} Farbe <input name=f>",
        "Colour <input name=c> Keywords <input name=q>" + select("sort", "Newest", "Oldest"),
    )
    assert list(found) == ["breed", "shelter", "farbe"]
    assert aliases(found["breed"]) == ["Breed", "Rasse", "breeds"]
    assert [each.value for each in found["breed"].instances] == [
        "Beagle",
        "Collie",
        "Dackel",
        "Pug",
        "Whippet",
    ]
    assert aliases(found["shelter"]) == ["Rescue centre", "Shelter"]
    assert aliases(found["farbe"]) == ["Colour", "Farbe"]


def test_two_fields_of_one_form_stay_apart_though_their_options_agree():
    ports = ("Dover", "Calais", "Hull")
    found = attributes(
        f"Sailing from {select('a', *ports)} Sailing to {select('b', *ports)}",
        f"From {select('x', *ports)} To {select('y', *ports)}",
    )
    assert list(map(aliases, found.values())) == [["From", "Sailing from"], ["Sailing to", "To"]]


def test_a_range_and_a_date_in_parts_are_one_attribute_each():
    found = attributes(
        "Price from <input name=p1> to <input name=p2><br>"
        f"Min. berths {select('b1', 2, 4)} Max. berths {select('b2', 4, 6)}"
        f"Built {select('yearFrom', 1990, 2000)} - {select('yearTo', 2000, 2010)}"
        f"Check-in {select('startDay', 1, 2)} {select('startMonth', 'May', 'June')}"
        "Return <input type=date name=r><label><input type=checkbox name=pic> With photos</label>"
    )
    assert kinds(found) == {
        "price": "money", "berths": "integer", "built": "year", "checkIn": "date", "return": "date",
    }  # fmt: skip
    assert not any(attribute.instances for attribute in found.values())


def test_a_choice_of_where_to_search_names_attributes_and_a_choice_of_department_does_not():
    found = attributes(
        select("by", "Keyword", "Title", "Composer", "All fields") + "<input name=q>",
        "Search " + select("in", "Music", "Garden", "Toys") + "<input name=q>",
    )
    assert kinds(found) == {"title": "name", "composer": "text"}


def test_a_field_without_a_label_is_named_by_its_markup_where_more_speaks_for_it():
    found = attributes(
        select("ctl00$main$ddlHullType", "Mono", "Cat", "Tri") + "<input name=boat_builder><input name=zq7>",
        "<input name=boatBuilder><input name=price><input name=extra>",
    )
    assert list(found) == ["boatBuilder", "hullType", "price"]


def test_other_forms_give_nothing():
    assert attributes("Member <input name=m> PIN <input type=password name=p>") == {}
