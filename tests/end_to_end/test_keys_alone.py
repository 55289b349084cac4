"""With no camera and no mouse, real key presses play a round of every system."""

from tests.end_to_end.running import needs_x, running, until

pytestmark = needs_x


def turns(kiosk, key):
    """Presses the key until the round is over, and gives the phase or count of each turn."""
    seen = []
    while (state := kiosk.press_and_wait(key))["stage"] != "rolling":
        seen.append(state["now"])
    assert state["round"] == 1
    return [now for now in seen if now]


def test_a_clicker_adds_counters_and_runs_the_round(screen):
    with running(screen.env, "--camera", "none", "--rules", "recovery-full") as kiosk:
        for count, value in enumerate((3, 1), 1):
            kiosk.press("period", "Next", *["F5"] * (value - 1), "Next")
            until(kiosk.counters, lambda counters, count=count: len(counters) == count)
        kiosk.press("Escape")
        assert turns(kiosk, "Next") == ["1", "3"]


def test_tabletop_totals_are_typed_in_full(screen):
    with running(screen.env, "--camera", "none", "--rules", "tabletop") as kiosk:
        kiosk.press_and_wait("7", "Return")
        kiosk.press_and_wait("2", "3", "Return")
        assert [kiosk.press_and_wait("Return")["now"] for _ in range(2)] == ["23", "7"]


def test_action_points_take_a_roll_base_points_and_costs(screen):
    with running(screen.env, "--camera", "none", "--rules", "action-points") as kiosk:
        kiosk.press("6", "Return", "1", "3", "Return")
        until(kiosk.state, lambda state: state["now"] == "19")
        assert kiosk.press_and_wait("4", "Return")["now"] == "15"
        assert turns(kiosk, "Return") == []
