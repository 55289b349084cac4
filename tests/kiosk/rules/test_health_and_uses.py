from kiosk.rules import offers
from tests.kiosk.rules.playing import Table

LEGENDARY = {"label": "Legendary", "most": 3}


def asked(table):
    return [(each.key, each.text.args) for each in offers.reminders(table.fight)]


def left(table, name="Dragon"):
    return table.entry(name).uses[0].left


def test_hit_points_stay_between_0_and_the_maximum():
    table = Table("recovery").do("add", "Ogre", hp=10).do("damage", "Ogre", amount=4)
    assert not table.entry("Ogre", gm=False).bloodied
    assert table.do("damage", "Ogre", amount=1).entry("Ogre", gm=False).bloodied
    assert table.do("damage", "Ogre", amount=99).entry("Ogre").health.left == 0
    assert asked(table) == [("zero", ("Ogre",))]
    assert table.do("heal", "Ogre", amount=99).entry("Ogre").health.left == 10


def test_temporary_hit_points_do_not_add_up():
    table = Table("recovery").do("add", "Ogre", hp=10)
    table.do("heal", "Ogre", amount=5, temporary=True).do("heal", "Ogre", amount=3, temporary=True)
    health = table.do("damage", "Ogre", amount=6).entry("Ogre").health
    assert (health.left, health.temporary) == (9, 0)


def test_without_a_maximum_damage_is_only_added_up():
    table = Table("recovery").do("add", "Ogre").do("damage", "Ogre", amount=400)
    assert (table.entry("Ogre").health.lost, table.entry("Ogre").bloodied, asked(table)) == (400, False, [])


def test_each_blow_calls_for_its_own_concentration_check_and_going_down_ends_the_spell():
    table = Table("recovery").open(Mage=3, Ardric=1).do("effect", "Ardric", label="Haste", concentration="Mage")
    table.do("damage", "Mage", amount=3).do("damage", "Mage", amount=31)
    assert asked(table) == [("concentration", ("Mage", 10))]
    assert asked(table.do("concentrate", "Mage")) == [("concentration", ("Mage", 15))]
    assert (table.do("change", "Mage", down=True)["Ardric"]["effects"], asked(table)) == ({}, [])


def test_one_blow_to_rider_and_mount_knocks_them_back_once():
    table = Table("recovery-full").do("add", "Knight").do("add", "Pony", rider="Knight")
    table.do("roll", "Knight", value=3).open(Giant=1)
    hit = offers.likely_hits(table.fight)[-1]
    table.run(*offers.damage(table.fight, map(table.id, ("Knight", "Pony")), 5, hit=hit))
    assert (table["Knight"]["counter"], table["Pony"]["counter"]) == (4, 4)


def test_spending_more_than_is_left_is_refused():
    table = Table("recovery").do("add", "Dragon", uses=[LEGENDARY]).do("spend", "Dragon", label="legendary", count=2)
    assert (table.refusal("spend", "Dragon", label="Legendary", count=2), left(table)) == ("used_up", 1)


def test_a_refill_is_taken_back_if_knockback_puts_the_turn_off():
    table = Table("recovery-full").open(Ardric=1, Dragon=(2, {"uses": [LEGENDARY]}), Wolf=2)
    assert left(table.do("spend", "Dragon", label="Legendary", count=3).do("act", "Ardric")) == 3
    assert left(table.do("knock", "Dragon")) == 0
    assert left(table.do("act", "Wolf")) == 3


def test_in_action_points_a_use_comes_back_once_a_round():
    table = Table("action-points").open(Dragon=(6, {"ap": 10, "uses": [LEGENDARY]}))
    assert left(table.do("spend", "Dragon", label="Legendary").do("act", "Dragon", cost=2)) == 2
    assert left(table.finish_round().do("roll", "Dragon", value=1).do("begin")) == 3


def test_the_result_names_the_standing_the_down_and_the_dead():
    table = Table("recovery").open(Ardric=1, Mirela=2, Wolf=3, Ghost=(4, {"hidden": True}))
    table.do("change", "Mirela", down=True).do("remove", "Wolf", dead=True).do("finish")
    result = offers.result(table.fight, gm=False)
    assert (result.rounds, result.standing, result.down, result.dead) == (1, ("Ardric",), ("Mirela",), ("Wolf",))
