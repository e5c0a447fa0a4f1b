import gzip
from pathlib import Path

import pytest

from deepweave.errors import PageError
from deepweave.pages import find_inputs, read_document


def test_folder_is_walked_in_natural_order_with_names_as_given(save):
    for name in ("p/10.html", "p/2.HTM", "p/b/1.mhtml", "p/A.html.gz", "p/.cache/1.html", "p/._2.html"):
        save(name)
    assert find_inputs(["./p"]) == ["./p/2.HTM", "./p/10.html", "./p/A.html.gz", "./p/b/1.mhtml"]


def test_pages_are_known_by_their_start_and_other_files_passed_over(save):
    save("p/find.php?q=moss", "\n<!DOCTYPE html><p>x")
    save("p/packed", gzip.compress(b"<html><p>x"))
    save("p/wide.aspx", "<html><p>x".encode("utf-16"))
    save("p/app.js", "document.write('<html>')")
    save("p/logo.xml", "<?xml version='1.0'?><svg><foreignObject><div>x</div></foreignObject></svg>")
    assert find_inputs(["p"]) == ["p/find.php?q=moss", "p/packed", "p/wide.aspx"]


@pytest.mark.parametrize("argument", ["p", "p/*"])
def test_pdfs_images_and_empty_files_among_pages_are_named(save, argument):
    strays = {"p/a.PDF": b"%PDF-1.7", "p/b.svg": b"<?xml version='1.0'?>\n<svg><path /></svg>", "p/c": b""}
    for name, content in {**strays, "p/pictures/1.png": b"\x89PNG", "p/notes.txt": b"To do"}.items():
        save(name, content)
    page = save("p/d.html")
    found = [name for name in find_inputs([argument]) if isinstance(name, str)]
    assert found == [*strays, page]
    for name, cause in zip(strays, ["application/pdf", "image/svg", "is empty"], strict=True):
        with pytest.raises(PageError, match=f"^{name}: .*{cause}"):
            read_document(name)


@pytest.mark.parametrize("folder", ["moss_files", "moss-Dateien", "moss_ファイル", "Old name_files"])
@pytest.mark.parametrize("form", ["folder", "glob", "shell"])
def test_resource_folder_is_skipped(save, folder, form):
    save("p/moss.html", f'<img src="./{folder.replace(" ", "%20")}/a.png">')
    save(f"p/{folder}/advert.html")
    arguments = {"folder": ["p"], "glob": ["p/**/*.html"], "shell": ["p/moss.html", f"p/{folder}"]}[form]
    assert find_inputs(arguments) == ["p/moss.html"]


def test_folder_of_pages_with_a_like_name_is_kept(save):
    names = ["p/books.html", "p/books_used/1.html", "p/html_files/1.html"]
    for name in names:
        save(name, '<a href="books_used/1.html">used</a>')
    assert find_inputs(["p"]) == names


def test_each_file_comes_once(save):
    save("p/a.html")
    Path("p/loop").symlink_to(".")
    assert find_inputs([Path("p/a.html"), "p", "p/*", "-", "./p/a.html", "-"]) == ["p/a.html", "-"]


def test_existing_name_is_not_taken_as_a_glob(save):
    assert find_inputs([save("a[1].html")]) == ["a[1].html"]


def test_bad_argument_fails_alone(save):
    save("styles/a.css", "p {}")
    *errors, page = find_inputs(["gone.html", "styles", "*.mht", "https://shop.example/?q=1", save("a.html")])
    assert page == "a.html"
    assert all(isinstance(error, PageError) for error in errors)
    assert [str(error).partition(";")[0] for error in errors] == [
        "gone.html: no such file or folder",
        "styles: is a folder with no pages in it",
        "*.mht: matches no pages",
        "https://shop.example/?q=1: is an address, not a file",
    ]
