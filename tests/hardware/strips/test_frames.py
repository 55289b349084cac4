import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.errors import HardwareError
from hardware.strip import Lights
from hardware.strips.frames import BRIGHT, DARK, DIM, Wiring, encode

UNCAPPED = 60_000


def leds(lights, **wiring):
    pixels = encode(lights, Wiring(**{"count": 10, "max_milliamps": UNCAPPED} | wiring))[6:]
    return [tuple(pixels[at : at + 3]) for at in range(0, len(pixels), 3)]


def test_the_header_counts_from_zero():
    assert encode(Lights(), Wiring(count=60)) == bytes.fromhex("416461003B6E") + bytes(180)


def test_active_is_bright_occupied_dim_and_past_dark():
    assert leds(Lights(4, frozenset({2, 4, 7}))) == [DARK] * 3 + [BRIGHT, DARK, DARK, DIM] + [DARK] * 3


def test_direction_and_colour_order():
    assert leds(Lights(1), reverse=True, colour_order="grb")[-1] == (BRIGHT[1], BRIGHT[0], BRIGHT[2])


def test_segments_are_equal_and_spare_leds_stay_dark():
    assert leds(Lights(10), count=24) == [DARK] * 18 + [BRIGHT] * 2 + [DARK] * 4


@pytest.mark.parametrize(("progress", "at"), [(0, 0), (1 / 3, 3), (1, 9), (7, 9)])
def test_progress_runs_along_the_strip(progress, at):
    assert leds(Lights(progress=progress)) == [DARK] * at + [BRIGHT] + [DIM] * (9 - at)


@given(st.integers(10, 1000), st.integers(1, 10), st.frozensets(st.integers(1, 10)), st.integers(50, 5000))
def test_any_frame_keeps_to_the_cap_and_holds_no_wled_command(count, active, occupied, cap):
    pixels = encode(Lights(active, occupied), Wiring(count, max_milliamps=cap))[6:]
    width = 3 * (count // 10)
    segments = [sum(pixels[phase * width : (phase + 1) * width]) for phase in range(10)]
    assert len(pixels) == 3 * count and sum(pixels) * 20 / 255 <= cap
    assert all(segments[active - 1] > other for phase, other in enumerate(segments, 1) if phase != active)
    assert not set(pixels) & {*range(0xB0, 0xB8), *b"AI{"}


@pytest.mark.parametrize(
    ("wiring", "cause"), [({"count": 9}, "10 to 1000"), ({"count": 900, "baud": 9600}, "too slow")]
)
def test_impossible_wiring_is_refused(wiring, cause):
    with pytest.raises(HardwareError, match=cause):
        Wiring(**wiring)
