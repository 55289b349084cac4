"""What `Q` puts on the map: the codes that connect the GM's phone, or what stands in the way."""

from urllib.parse import urlsplit

from segno.helpers import make_wifi_data

from kiosk.console import network
from kiosk.model.appliance import ApplianceStatus
from kiosk.model.view import Sign
from kiosk.text import Text

MOST_ADDRESSES = 2


def pairing_sign(url: str, phone_access: bool, appliance: ApplianceStatus | None) -> Sign:
    if not phone_access:
        return Sign(Text("pairing.off"), (Text("pairing.off.how"),))
    link, ours = urlsplit(url), network.addresses()
    host = link.hostname or network.LOOPBACK
    if network.is_loopback(host):
        return Sign(Text("pairing.no_network"), (_way_to_a_network(appliance),))
    wifi = appliance.wifi if appliance else None
    if appliance and appliance.wifi.state == "hotspot" and host == network.HOTSPOT_ADDRESS:
        name, password = appliance.hotspot.name, appliance.hotspot.password
        codes = ((Text("pairing.join"), make_wifi_data(name, password, "WPA")), (Text("pairing.then_scan"), url))
        return Sign(Text("pairing.title"), (Text("pairing.hotspot", (name, password)),), codes)
    hosts = ours[:MOST_ADDRESSES] if ours[:1] == [host] else [host]
    lines = [Text("pairing.on_wifi", (wifi.name,)) if wifi and wifi.state == "joined" else Text("pairing.same_network")]
    if len(hosts) == 1:
        return Sign(Text("pairing.title"), tuple(lines), ((Text("pairing.scan"), url),))
    either = tuple((Text("pairing.scan_at", (each,)), url.replace(host, each, 1)) for each in hosts)
    return Sign(Text("pairing.title"), (*lines, Text("pairing.two_networks")), either)


def hotspot_would_help(url: str, appliance: ApplianceStatus | None) -> bool:
    unreachable = network.is_loopback(urlsplit(url).hostname or "")
    return bool(unreachable and appliance and not appliance.hotspot_allowed and appliance.wifi.state != "absent")


def _way_to_a_network(appliance: ApplianceStatus | None) -> Text:
    if appliance is None:
        return Text("pairing.connect_computer")
    if appliance.wifi.state in ("absent", "off"):
        return Text(f"wifi.state.{appliance.wifi.state}")
    if not appliance.hotspot_allowed:
        return Text("pairing.allow_hotspot")
    news = appliance.wifi.news
    return news if news and news.key == "wifi.failed" else Text("pairing.searching")
