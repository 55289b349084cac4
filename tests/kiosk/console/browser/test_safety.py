MARKUP = "<script>document.title='run'</script><img src=x>"


def test_a_name_is_text_on_both_pages_and_the_players_see_no_hidden_monster(table, phone):
    table.start("recovery", **{MARKUP: 1, "Lurker": 2})
    table.do({"do": "change", "name": "Lurker", "hidden": True})
    players = phone.page.context.new_page()
    players.goto(table.console.players_url)
    for page in (phone.page, players):
        page.locator(".order").get_by_text(MARKUP).wait_for()
        assert (page.title(), page.locator("main :is(script, img)").count()) == ("phasetrack", 0)
    assert "Lurker" not in players.content()
    assert players.get_by_role("button").count() == 0
    players.close()
    phone.tap("Fight", "nav")
    phone.tap("Log")
    phone.shows(MARKUP, ".log")


def test_a_double_tap_and_a_lost_answer_each_apply_once(table, phone):
    table.start("recovery", Ardric=1, Bree=2, Corwin=3, Imp=4)
    phone.settle()
    box = phone.button("Next", "footer").bounding_box()
    touch = {"x": box["x"] + 20, "y": box["y"] + 20, "button": "left", "clickCount": 1}
    devtools = phone.page.context.new_cdp_session(phone.page)
    now = phone.page.evaluate("Date.now()") / 1000
    for delay in (0.0, 0.2):  # the events carry their own times, so the kiosk may well answer between them
        for kind in ("mousePressed", "mouseReleased"):
            devtools.send("Input.dispatchMouseEvent", {"type": kind, "timestamp": now + delay, **touch})
        phone.settle()
    assert table.state()["active"] == ["Bree"]

    def lose_the_answer(route):
        assert table.ask("POST", "/page/intent/Advance", route.request.post_data)[0] == 200
        route.abort()

    phone.page.route("**/page/intent/Advance*", lose_the_answer, times=1)
    phone.tap("Next", "footer")
    assert table.state()["active"] == ["Corwin"]
    assert phone.page.locator(".toast").count() == 0


def test_the_page_says_when_it_is_offline_or_unpaired_and_catches_up(table, phone):
    table.start("recovery", Ardric=1, Bree=2)
    phone.shows("Phase 1", "header")
    phone.page.context.set_offline(True)
    phone.shows("Offline")
    table.ask("POST", "/api/next")
    phone.page.context.set_offline(False)
    phone.shows("Phase 2", "header")
    assert phone.page.get_by_text("Offline").count() == 0
    table.console.revoke()
    phone.shows("Not paired")
    assert "Bree" not in phone.page.content()


def test_unpairing_offline_and_a_revoked_players_link_each_get_a_message_that_fits(table, phone, open_phone):
    players = open_phone(url=table.console.players_url)
    phone.tap("Rig", "nav")
    phone.page.context.set_offline(True)
    phone.shows("Offline")
    phone.button("Unpair every device").tap()
    phone.shows(phone.word("not-reached"))
    table.console.revoke()
    players.shows(phone.word("revoked"))
