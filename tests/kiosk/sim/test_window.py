import pytest

from kiosk.display.window import Mouse
from kiosk.model import intents
from kiosk.sim.simulation import Autoplay
from kiosk.sim.window import LEFT, RIGHT, MouseHand


@pytest.fixture
def game():
    with Autoplay(named=False, fighters=2, mess=0) as game:
        game.timeline.start(game.players.follow_a_person())
        game.wait(7)
        yield game


def use(game, *events):
    hand = MouseHand(game)
    results = [hand.use(Mouse(kind, *game.camera.to_pixels(at), button)) for kind, at, button in events]
    game.wait(1.5)
    return results[-1]


def ringed(game):
    marks = [mark for mark in game.session.inbox.view.marks if mark.role == "proposed"]
    return {game.players.piece_under(mark.box.centre): mark for mark in marks}


def test_the_mouse_drags_rerolls_selects_and_removes_dice(game):
    die = game.players.fighters[0].counter
    place = game.world.free_place(game.chance, (0, -60), 0, 100, room=60)
    id = ringed(game)[die].id
    use(game, ("down", die.at, LEFT), ("move", place, 0), ("up", place, LEFT))
    assert (die.at, ringed(game)[die].id) == (pytest.approx(place), id)
    before = die.value
    while die.value == before:
        use(game, ("down", place, RIGHT))
    assert ringed(game)[die].value == die.value
    game.session.press(use(game, ("down", place, LEFT), ("up", place, LEFT)))
    assert game.session.inbox.view.selected == ringed(game)[die].id
    use(game, ("down", place, LEFT), ("move", (0, 150), 0), ("up", (0, 150), LEFT))
    assert len(ringed(game)) == 1


def test_the_players_keep_up_with_a_hasty_gm(game):
    old = set(ringed(game))
    for _ in range(3):
        game.session.press(intents.Next())
    game.wait(9)
    assert len(ringed(game)) == 2
    assert not old & set(ringed(game))
