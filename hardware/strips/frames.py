"""From what the strip should say to the bytes of one Adalight frame."""

from dataclasses import dataclass

from hardware.errors import HardwareError
from hardware.strip import PHASES, Lights

Colour = tuple[int, int, int]

BRIGHT: Colour = (255, 110, 0)
"""Amber. Its three channels differ, so a wrong colour order shows at a glance."""
DIM: Colour = (0, 8, 28)
DARK: Colour = (0, 0, 0)
CHANNEL_MILLIAMPS = 20
MOST_LEDS = 1000

# If a frame is ever cut short, WLED takes the next one's pixels for commands; B0 to B7 would change its baud rate.
_COMMANDS = frozenset(b"AILOXlov{\xc9" + bytes(range(0xB0, 0xB8)))
_HARMLESS = bytes(next(v for v in range(level, -1, -1) if v not in _COMMANDS) for level in range(256))


@dataclass(frozen=True)
class Wiring:
    count: int = 60
    reverse: bool = False
    colour_order: str = "rgb"
    baud: int = 115200
    max_milliamps: int = 400

    def __post_init__(self) -> None:
        if not PHASES <= self.count <= MOST_LEDS:
            raise HardwareError(f"a strip has {PHASES} to {MOST_LEDS} LEDs, not {self.count}")
        if self.frame_seconds > 1:
            raise HardwareError(f"strip.baud: {self.baud} is too slow for {self.count} LEDs")

    @property
    def frame_seconds(self) -> float:
        return 10 * (6 + 3 * self.count) / self.baud


def encode(lights: Lights, wiring: Wiring) -> bytes:
    colours = _colours(lights, wiring.count)
    if wiring.reverse:
        colours.reverse()
    order = ["rgb".index(channel) for channel in wiring.colour_order]
    levels = [colour[channel] for colour in colours for channel in order]
    milliamps = sum(levels) * CHANNEL_MILLIAMPS / 255
    if milliamps > wiring.max_milliamps:
        levels = [int(level * wiring.max_milliamps / milliamps) for level in levels]
    high, low = divmod(wiring.count - 1, 256)
    return b"Ada" + bytes([high, low, high ^ low ^ 0x55]) + bytes(levels).translate(_HARMLESS)


def _colours(lights: Lights, count: int) -> list[Colour]:
    width = count // PHASES
    if lights.progress is not None:
        passed = round(min(max(lights.progress, 0), 1) * (count - width))
        return [DARK] * passed + [BRIGHT] * width + [DIM] * (count - width - passed)
    to_come = {phase for phase in lights.occupied if phase > (lights.active or 0)}
    segments = [BRIGHT if p == lights.active else DIM if p in to_come else DARK for p in range(1, PHASES + 1)]
    return [colour for colour in segments for _ in range(width)] + [DARK] * (count % PHASES)
