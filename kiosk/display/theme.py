"""Colours. Blue and amber stay apart in every kind of colour blindness, and a shape or a word always goes with them."""

Colour = tuple[int, int, int]

NIGHT: Colour = (8, 10, 18)
PANEL: Colour = (60, 68, 98)
FAINT: Colour = (34, 39, 58)
RULE: Colour = (98, 106, 138)
QUIET: Colour = (214, 219, 232)
PAST: Colour = (176, 182, 202)
WHITE: Colour = (255, 255, 255)
ACTING: Colour = (160, 232, 255)
DEEP: Colour = (0, 60, 205)
BLUE: Colour = (0, 0, 255)
AMBER: Colour = (255, 190, 0)
SURE: Colour = (0, 170, 130)
MENTAL: Colour = (226, 170, 255)
