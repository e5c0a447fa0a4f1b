from deepweave.ontology import Phrases, lexicon_of, load_ontology


def found(phrases, text):
    return [(text[hit.start : hit.end], *hit.meanings) for hit in phrases.find(text)]


def test_the_longest_phrase_wins_whatever_its_case_accents_and_punctuation():
    phrases = Phrases([("prix", "price"), ("prix éditeur", "listPrice")])
    assert found(phrases, "PRIX-EDITEUR : 9 €, prix : 8 €") == [
        ("PRIX-EDITEUR", "listPrice"),
        ("prix", "price"),
    ]


def test_only_whole_words_match_but_unspaced_scripts_match_anywhere():
    phrases = Phrases([("by", "author"), ("価格", "price")])
    assert found(phrases, "Baby bylaws") == []
    assert found(phrases, "税込価格です") == [("価格", "price")]


def test_a_phrase_keeps_all_its_meanings():
    assert Phrases([("from", "origin"), ("From", "price")]).exact("FROM:") == ("origin", "price")


def test_an_attribute_goes_by_its_own_name_too():
    assert "ratingValue" in lexicon_of(load_ontology("products")).aliases.exact("Rating value")
