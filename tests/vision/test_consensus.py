from hypothesis import given
from hypothesis import strategies as st

from vision.consensus import combine
from vision.reading import SURE, Box, Reading


def read(value, confidence):
    return Reading(Box(0, 0, 50, 50), "d8", value, confidence, value is not None and confidence >= SURE)


def test_frames_that_agree_stay_sure():
    combined = combine([read(5, 0.99), read(5, 0.97), read(5, 0.88)])
    assert (combined.value, combined.sure) == (5, True)


def test_the_majority_wins_but_disagreement_is_doubt():
    combined = combine([read(5, 0.99), read(6, 0.99), read(5, 0.99)])
    assert (combined.value, combined.sure) == (5, False)


@given(st.lists(st.builds(read, st.none() | st.integers(1, 3), st.floats(0, 1)), min_size=1, max_size=5))
def test_combining_never_invents_a_value_or_confidence(readings):
    combined = combine(readings)
    assert combined.value in {reading.value for reading in readings}
    assert combined.confidence <= max(reading.confidence for reading in readings) + 1e-9
    assert not combined.sure or len({reading.value for reading in readings}) == 1
