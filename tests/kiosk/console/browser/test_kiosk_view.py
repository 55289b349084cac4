import zipfile

import pytest

from kiosk.store import stored_data
from tests.kiosk.setup.radios import HOTSPOT, VENUE, as_the_service


@pytest.mark.slow
def test_wifi_backup_and_power(table, any_phone, home):
    phone, computer = any_phone, as_the_service(table.session)
    computer.manager.joined("Home")
    phone.press("tab.rig", "nav")
    phone.press("kiosk")
    phone.shows(phone.word("wifi.state.joined", "Home"))
    phone.look("kiosk")

    table.session.inbox.call(lambda: table.session.context.settings.change("phone", "access", True)).result(30)
    table.ask("POST", "/page/intent/SetSetting", {"section": "phone", "key": "hotspot", "value": True})
    computer.manager.start_hotspot("wlan0", HOTSPOT)
    phone.shows(phone.word("wifi.state.hotspot", HOTSPOT.name))
    phone.press("wifi.add")
    phone.tap(VENUE.name, ".sheet")
    phone.type("wifi.password", "a wrong password")
    phone.look("kiosk-join")
    phone.press("wifi.join", ".sheet")
    phone.shows(phone.word("wifi.wrong_password", VENUE.name), "main")
    phone.look("kiosk-hotspot")

    with phone.page.expect_download() as download:
        phone.press("backup.download")
    with zipfile.ZipFile(download.value.path()) as backup:
        assert "fights.sqlite" in backup.namelist() and "pairing.json" not in backup.namelist()
    phone.upload("holiday.zip", b"not a backup")
    phone.look("kiosk-restore")
    phone.press("backup.replace", ".sheet")
    phone.shows(phone.word("backup.not_one"))
    assert not stored_data.replacement_is_waiting(home)

    phone.press("power.poweroff")
    phone.shows(phone.word("power.poweroff.ask"))
    phone.look("kiosk-power")
    phone.press("power.poweroff", ".sheet")
    phone.shows(phone.word("power.poweroff.until"))
    phone.look("kiosk-stopping")
