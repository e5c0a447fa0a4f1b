import shutil
import socket

import pytest

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
TWO_RANGES = ":grower rdfs:range xsd:integer ."


@needs_java
@pytest.mark.parametrize(
    ("axioms", "complaint"),
    [
        (TWO_RANGES, "no record can have a value for grower"),
        (':age a owl:DatatypeProperty ; dw:kind "integer" ; dw:minimum 0.2 ; dw:maximum 0.8 .', "for age"),
        (
            ":Plant rdfs:subClassOf :Living, :Mineral . :Living owl:disjointWith :Mineral .",
            "no Plant can exist",
        ),
        (':rose a :Plant ; :name "Rose", "Tulip" .', "contradicts itself"),
    ],
)
def test_hermit_finds_contradictions(bare, axioms, complaint):
    (conflict,) = bare.edits.check(bare.variant(axioms)).conflicts
    assert conflict.check == "consistency"
    assert complaint in conflict.message


@needs_java
def test_a_sound_file_passes_and_nothing_in_it_is_fetched_or_run(bare, tmp_path, monkeypatch):
    (tmp_path / "named_by_the_file.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    module = "<http://www.lesfleursdunormal.fr/static/_downloads/owlready_ontology.owl#python_module>"
    with socket.create_server(("127.0.0.1", 0)) as server:
        file = bare.variant(f"""
            <https://example.org/plants> owl:imports <http://127.0.0.1:{server.getsockname()[1]}/more.owl> ;
                {module} "named_by_the_file" .
            :sown a owl:DatatypeProperty ; rdfs:range xsd:date .""")
        report = bare.edits.check(file)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert (report.conflicts, report.skipped) == ((), ())
    assert not (tmp_path / "ran").exists()


@needs_java
def test_a_reasoner_that_takes_too_long_is_no_pass(bare, monkeypatch):
    monkeypatch.setattr("deepweave.evolution.checks.consistency._SECONDS", 0)
    (conflict,) = bare.edits.check(bare.domain_file).conflicts
    assert "HermiT could not decide" in conflict.message


def test_without_java_the_other_checks_run_and_the_report_says_so(bare, monkeypatch):
    monkeypatch.setenv("PATH", str(bare.folder))
    report = bare.edits.check(bare.variant(TWO_RANGES + ':light skos:altLabel "grown by" .'))
    assert [conflict.check for conflict in report.conflicts] == ["aliases"]
    assert "HermiT needs Java" in report.notes[0]
