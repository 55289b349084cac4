"""Colours. Blue and amber stay apart in every kind of colour blindness, and a shape or a word always goes with them."""

Colour = tuple[int, int, int]

NIGHT: Colour = (8, 10, 18)
PANEL: Colour = (38, 44, 64)
FAINT: Colour = (20, 24, 38)
RULE: Colour = (84, 92, 120)
QUIET: Colour = (176, 184, 204)
PAST: Colour = (134, 142, 164)
WHITE: Colour = (255, 255, 255)
ACTING: Colour = (110, 215, 255)
DEEP: Colour = (0, 70, 215)
AMBER: Colour = (255, 176, 0)
SURE: Colour = (0, 170, 130)
MENTAL: Colour = (226, 170, 255)
