import pygame
import pytest

from kiosk.display.keys import intent_of
from kiosk.model import intents


def press(key, scancode=0, mod=0):
    return intent_of(pygame.Event(pygame.KEYDOWN, key=key, scancode=scancode, mod=mod))


@pytest.mark.parametrize("digit", range(10))
def test_digits_on_the_top_row_and_on_a_numpad_whatever_numlock_makes_of_them(digit):
    assert press(getattr(pygame, f"K_{digit}")) == intents.Digit(digit)
    assert press(pygame.K_END, getattr(pygame, f"KSCAN_KP_{digit}")) == intents.Digit(digit)


def test_a_numpad_reaches_everything_that_a_round_needs():
    names = ("ENTER", "MULTIPLY", "PLUS", "MINUS", "DIVIDE", "PERIOD")
    assert [press(0, getattr(pygame, f"KSCAN_KP_{name}")) for name in names] == [
        intents.Next(), intents.Move(1), intents.Plus(), intents.Minus(), intents.Undo(), intents.OpenMenu()
    ]  # fmt: skip


def test_a_clickers_buttons_and_none_of_them_quits():
    keys = (pygame.K_PAGEDOWN, pygame.K_PAGEUP, pygame.K_F5, pygame.K_ESCAPE, pygame.K_PERIOD)
    assert [press(key) for key in keys] == [
        intents.Next(), intents.Back(), intents.Move(1), intents.Cancel(), intents.OpenMenu()
    ]  # fmt: skip


def test_letters_work_in_a_russian_layout():
    assert press(ord("я"), pygame.KSCAN_Z) == intents.Undo()
    assert press(ord("й"), pygame.KSCAN_Q, pygame.KMOD_LCTRL) == intents.Quit()


def test_letters_follow_a_latin_layout():
    assert press(pygame.K_z, pygame.KSCAN_Y) == intents.Undo()


def test_modifiers():
    assert press(pygame.K_q) == intents.TogglePairingCode()
    assert press(pygame.K_z, mod=pygame.KMOD_LCTRL | pygame.KMOD_LSHIFT) == intents.Redo()
    assert press(pygame.K_TAB, mod=pygame.KMOD_LSHIFT) == intents.Move(-1)
    assert press(pygame.K_TAB, mod=pygame.KMOD_LALT) is None
    assert press(pygame.K_c, mod=pygame.KMOD_LCTRL) is None
    assert intent_of(pygame.Event(pygame.QUIT)) == intents.Quit()
