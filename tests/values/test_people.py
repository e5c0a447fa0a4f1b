import pytest

from deepweave.values import person_likeness, split_people


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee, Bob Ray and Cy Young", "Ann Lee | Bob Ray | Cy Young"),
        ("Ann Lee, Bob Ray, and Cy Young.", "Ann Lee | Bob Ray | Cy Young"),
        ("Ann Lee, Bob Ray", "Ann Lee | Bob Ray"),
        ("A, B and C", "A | B | C"),
        ("Aho, Sethi and Ullman", "Aho | Sethi | Ullman"),
        ("Gamma, Helm, Johnson, Vlissides", "Gamma | Helm | Johnson | Vlissides"),
        ("Winston, Patrick Henry; Narasimhan, Sundar", "Winston, Patrick Henry | Narasimhan, Sundar"),
        ("Ruiz Gil, Ana; Tejedor Soto, Jorge Aurelio", "Ruiz Gil, Ana | Tejedor Soto, Jorge Aurelio"),
        ("Lee & Associates", "Lee & Associates"),
        ("Schildt, Herbert", "Schildt, Herbert"),
        ("García Márquez, Gabriel", "García Márquez, Gabriel"),
        ("Cervantes Saavedra, Miguel de", "Cervantes Saavedra, Miguel de"),
        ("Le Guin, Ursula K.", "Le Guin, Ursula K."),
        ("Sierra, Kathy, Bates, Bert", "Sierra, Kathy | Bates, Bert"),
        ("Sierra, Kathy and Bert Bates", "Sierra, Kathy | Bert Bates"),
        ("Deitel, H. / Deitel, P.", "Deitel, H. | Deitel, P."),
        ("Deitel, H. M., Deitel, P. J.", "Deitel, H. M. | Deitel, P. J."),
        ("Smith J., Jones K.", "Smith J. | Jones K."),
        ("Smith JA, Jones KB", "Smith JA | Jones KB"),
        ("Frank Herbert, Jean Giraud, Moebius", "Frank Herbert | Jean Giraud | Moebius"),
        ("Guy Steele, Jr.", "Guy Steele, Jr."),
        ("Guy Steele, Jr., Ann Lee, Ph.D.", "Guy Steele, Jr. | Ann Lee, Ph.D."),
        ("Ann Lee (Editor), Bob Ray (Translator)", "Ann Lee | Bob Ray"),
        ("by Ann Lee et al.", "Ann Lee"),
        ("Herbert, Frank, 1920-1986, author.", "Herbert, Frank"),
        ("Hans Meier und Eva Roth u.a.", "Hans Meier | Eva Roth"),
        ("Ana Ruiz y Luis Gil", "Ana Ruiz | Luis Gil"),
        ("José Ortega y Gasset", "José Ortega y Gasset"),
        ("Dan Brown & Ed McBain", "Dan Brown | Ed McBain"),
        ("Илья Ильф и Евгений Петров", "Илья Ильф | Евгений Петров"),
        ("村上春樹、柴田元幸（訳）", "村上春樹 | 柴田元幸"),
        ("刘慈欣 著", "刘慈欣"),
        ("村上 春樹, 柴田 元幸", "村上 春樹 | 柴田 元幸"),
        ("フランク・ハーバート", "フランク・ハーバート"),
        (" , (Editor)", ""),
    ],
)
def test_split_people(text, expected):
    assert " | ".join(split_people(text)) == expected


@pytest.mark.parametrize(
    "text",
    ["Frank Herbert", "J.R.R. Tolkien", "Schildt, Herbert", "Horstmann, Cay S.", "Ludwig van Beethoven",
     "Cervantes, Miguel de", "KATHY SIERRA", "Ann Lee and Bob Ray (Editor)", "Wisława Szymborska",
     "Dr. Xolani Mbeki", "Naguib Mahfouz", "Лев Толстой", "Jean-Paul Sartre", "Alistair MacLean",
     "村上春樹"],
)  # fmt: skip
def test_names_look_like_people(text):
    assert person_likeness(text) > 0.6


@pytest.mark.parametrize(
    "text",
    ["", "Paperback", "Add to cart", "The Lord of the Rings", "Thinking in Java", "Oxford University Press",
     "Acme Inc.", "In Stock", "Java 2: A Guide", "$9.99", "Harry Potter and the Goblet of Fire",
     "Data Structures", "Der Zauberberg", "John Wiley & Sons", "Dune Messiah",
     "Ann " * 200, "ノルウェイの森"],
)  # fmt: skip
def test_other_texts_do_not(text):
    assert person_likeness(text) < 0.4
