import random

from stdnum import ean, isbn

from deepweave.values import Hints, Kind, read_column


def numbers(*shapes):
    """Each with every last digit, so that one is right."""
    chance = random.Random(1)
    stems = [start + "".join(chance.choices("0123456789", k=more)) for start, more in shapes * 40]
    return [stem + last for stem in stems for last in "0123456789X"]


def read(kind, texts):
    return [reading and reading.value for reading in read_column(kind, texts, Hints())]


def test_isbns_are_checked_and_converted_as_stdnum_does():
    texts = numbers(("", 9), ("978", 9), ("979", 9))
    assert read(Kind.ISBN, texts) == [isbn.to_isbn13(text) if isbn.is_valid(text) else None for text in texts]


def test_gtins_are_checked_as_stdnum_does():
    texts = numbers(("", 7), ("", 11), ("", 12), ("", 13))
    assert read(Kind.GTIN, texts) == [text if ean.is_valid(text) else None for text in texts]
