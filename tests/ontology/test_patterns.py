import pytest

import deepweave
from deepweave.errors import PageError
from deepweave.ontology import patterns
from deepweave.ontology.terms import DW

DOMAIN = r"""
@prefix : <https://example.org/jobs#> . @prefix dw: <%s> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
:Job a owl:Class . :title a owl:DatatypeProperty ; dw:kind "name" .
:reference a owl:DatatypeProperty ; dw:kind "code" ; dw:pattern "^(\\d|\\d\\d)+$" .
"""


def test_a_pattern_that_would_never_end_fails_its_page_and_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(patterns, "MAX_PATTERN_SECONDS", 0.05)
    (tmp_path / "jobs.ttl").write_text(DOMAIN % DW)
    page = deepweave.make_document(f"<ul>{f'<li><a href=/1>Cook</a><p>{10**70}x</p>' * 4}</ul>", "jobs.html")
    with pytest.raises(PageError, match=r"^jobs.html: the dw:pattern .* of reference took over"):
        deepweave.extract(page, tmp_path / "jobs.ttl")
