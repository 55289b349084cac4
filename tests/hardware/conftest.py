import time

import pytest

from hardware.retry import Patience


@pytest.fixture
def until():
    """Waits for a condition, and gives its value."""

    def wait(condition, seconds=30):
        give_up = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < give_up, "the condition never came true"
            time.sleep(0.02)
        return value

    return wait


@pytest.fixture
def quick():
    return Patience(stall=1.0, freeze=0.6, board_reset=0.05, first_retry=0.05, longest_retry=0.2)
