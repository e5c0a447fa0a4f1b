import json

from hypothesis import given, settings
from hypothesis import strategies as st

from deepweave.annotation import AnnotatedRecord, Value
from deepweave.integration.details import compact_json, details_json, record_from

TEXTS = st.text('a"\\\n£本\ud800', max_size=4)
VALUES = st.builds(Value, TEXTS, TEXTS, st.sampled_from([0.0, 0.125, 1.0, 1]), st.none() | st.integers(0, 9))
RECORDS = st.builds(
    AnnotatedRecord,
    st.just((3, 8)),
    TEXTS,
    st.dictionaries(TEXTS, st.lists(VALUES, max_size=2).map(tuple), max_size=2),
    st.lists(TEXTS, max_size=2).map(tuple),
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(RECORDS)
def test_details_are_the_encoders_json_and_give_the_record_back(record):
    text = details_json(record)
    assert text == compact_json(json.loads(text))
    assert record_from(json.loads(text)) == record
