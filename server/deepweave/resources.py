"""The data folders: inside the package in a wheel, at the top level in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent

CONFIG = _DATA / "config"
EXAMPLES = _DATA / "examples"
ONTOLOGY = _DATA / "ontology"
SHAPES = _DATA / "shapes"
SPARQL = _DATA / "sparql"
