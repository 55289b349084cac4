import os
import struct
import subprocess

import cv2
import numpy as np
import pygame
import pytest

from kiosk.display import sprites, theme
from tests.end_to_end.running import LANE_TOP, SCREEN


class Screen:
    def __init__(self, display, framebuffer):
        self.env = os.environ | {"DISPLAY": f":{display}", "SDL_VIDEODRIVER": "x11"}
        self.framebuffer = framebuffer

    def pixels(self):
        data = self.framebuffer.read_bytes()
        header = struct.unpack_from(">25I", data)
        rows = np.frombuffer(data, np.uint8, 4 * SCREEN[0] * SCREEN[1], header[0] + 12 * header[19])
        return rows.reshape(SCREEN[1], SCREEN[0], 4)[..., 2::-1]

    def lit_phase(self):
        """Reads the number in the corner of the lane's bright cell."""
        lane = self.pixels()[LANE_TOP:]
        _, _, patches, _ = cv2.connectedComponentsWithStats((lane == theme.ACTING).all(-1).astype(np.uint8))
        bright = [(x, y) for x, y, width, height, area in patches[1:] if height > 50 and area > 0.6 * width * height]
        if len(bright) != 1:
            return None
        ((x, y),) = bright
        corner = 255 - lane[y : y + 27, x : x + 44, 2]
        likeness = {}
        for phase in range(1, 11):
            numeral = pygame.surfarray.array_alpha(sprites.text(str(phase), 23.2, theme.NIGHT)).T
            numeral = np.pad(numeral[2:-2], ((0, 0), (3, 5)))  # with its margins, so that a 10 is no 1
            likeness[phase] = cv2.matchTemplate(corner, numeral, cv2.TM_CCOEFF_NORMED).max()
        return max(likeness, key=likeness.get)


@pytest.fixture
def screen(tmp_path):
    options = ["-displayfd", "1", "-nolisten", "tcp", "-nocursor", "-noreset", "-fbdir", tmp_path]
    command = ["Xvfb", *options, "-screen", "0", "{}x{}x24".format(*SCREEN)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            yield Screen(xvfb.stdout.readline().strip(), tmp_path / "Xvfb_screen0")
        finally:
            xvfb.terminate()
