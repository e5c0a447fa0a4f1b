from email.message import EmailMessage

import pytest

from deepweave.pages import make_document, parse_page


@pytest.fixture
def parse():
    return lambda html, address=None: parse_page(make_document(html, address=address))


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Write a file below a fresh working directory."""
    monkeypatch.chdir(tmp_path)

    def write(name, content="<html><p>A page"):
        file = tmp_path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def mhtml():
    def pack(html, sheets=None):
        message = EmailMessage()
        message["Date"] = "Tue, 04 Mar 2025 10:30:00 -0000"
        location = "Content-Location: https://www.shop.example/find?q=moss"
        message.add_related(html, subtype="html", cte="quoted-printable", headers=[location])
        for address, css in (sheets or {}).items():
            message.add_related(css, subtype="css", headers=[f"Content-Location: {address}"])
        message["MIME-Version"] = "1.0"
        return message.as_bytes().replace(b"\n", b"\r\n")

    return pack
