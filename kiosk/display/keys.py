"""Key presses as intents, for a keyboard in any layout, a numpad and a presenter's clicker."""

import pygame

from kiosk.model import intents
from kiosk.model.intents import Intent

_BY_PLACE: dict[int, Intent] = {
    # Scancodes, so that a numpad works with NumLock off, and letters in a Russian layout.
    **{getattr(pygame, f"KSCAN_KP_{digit}"): intents.Digit(digit) for digit in range(10)},
    **{getattr(pygame, f"KSCAN_{digit}"): intents.Digit(digit) for digit in range(10)},
    pygame.KSCAN_KP_ENTER: intents.Next(),
    pygame.KSCAN_KP_PLUS: intents.Plus(),
    pygame.KSCAN_KP_MINUS: intents.Minus(),
    pygame.KSCAN_KP_DIVIDE: intents.Undo(),
    pygame.KSCAN_KP_MULTIPLY: intents.Move(1),
    pygame.KSCAN_KP_PERIOD: intents.OpenMenu(),
}
_BY_KEY: dict[int, Intent] = {
    **{getattr(pygame, f"K_{digit}"): intents.Digit(digit) for digit in range(10)},
    **dict.fromkeys((pygame.K_RETURN, pygame.K_SPACE, pygame.K_PAGEDOWN), intents.Next()),
    **dict.fromkeys((pygame.K_BACKSPACE, pygame.K_z), intents.Undo()),
    **dict.fromkeys((pygame.K_PLUS, pygame.K_EQUALS), intents.Plus()),
    **dict.fromkeys((pygame.K_DELETE, pygame.K_x), intents.Ignore()),
    **dict.fromkeys((pygame.K_RIGHT, pygame.K_DOWN, pygame.K_TAB, pygame.K_F5), intents.Move(1)),
    **dict.fromkeys((pygame.K_LEFT, pygame.K_UP), intents.Move(-1)),
    **dict.fromkeys((pygame.K_m, pygame.K_PERIOD, pygame.K_b), intents.OpenMenu()),
    **dict.fromkeys((pygame.K_h, pygame.K_F1), intents.ToggleHelp()),
    pygame.K_PAGEUP: intents.Back(),
    pygame.K_y: intents.Redo(),
    pygame.K_MINUS: intents.Minus(),
    pygame.K_o: intents.OpenMenu("owner"),
    pygame.K_a: intents.OpenMenu("action"),
    pygame.K_d: intents.OpenMenu("damage"),
    pygame.K_e: intents.OpenMenu("effect-targets"),
    pygame.K_w: intents.OpenMenu("combatants"),
    pygame.K_u: intents.OpenMenu("all-uses"),
    pygame.K_g: intents.OpenMenu("map"),
    pygame.K_k: intents.ToggleBlackout(),
    pygame.K_r: intents.ToggleCrib(),
    pygame.K_f: intents.OpenMenu("fight"),
    pygame.K_ESCAPE: intents.Cancel(),
    pygame.K_q: intents.TogglePairingCode(),
    pygame.K_t: intents.ToggleTrack(),
    pygame.K_l: intents.NextLanguage(),
    pygame.K_c: intents.Calibrate(),
}


def intent_of(event: pygame.Event) -> Intent | None:
    if event.type == pygame.QUIT:
        return intents.Quit()
    key, shift = _latin_key(event), event.mod & pygame.KMOD_SHIFT
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
        undo = intents.Redo() if shift else intents.Undo()
        return {pygame.K_q: intents.Quit(), pygame.K_z: undo, pygame.K_y: intents.Redo()}.get(key)
    if event.mod & pygame.KMOD_LALT:  # Alt+Tab and the like belong to the desktop
        return None
    if key == pygame.K_TAB and shift:
        return intents.Move(-1)
    return _BY_PLACE.get(event.scancode) or _BY_KEY.get(key)


def gesture_of(event: pygame.Event) -> Intent | None:
    """As `intent_of`, together with the character that the key would add to a name."""
    intent, text = intent_of(event), getattr(event, "unicode", "")
    on_numpad = event.type == pygame.KEYDOWN and pygame.KSCAN_KP_DIVIDE <= event.scancode <= pygame.KSCAN_KP_PERIOD
    if not text or not text.isprintable() or on_numpad or event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
        return intent
    return intents.Character(text, intent)


def _latin_key(event: pygame.Event) -> int:
    """A letter of another alphabet counts as the Latin one on the same key."""
    if 0x7F < event.key < 0x10000 and pygame.KSCAN_A <= event.scancode <= pygame.KSCAN_Z:
        return int(pygame.K_a + event.scancode - pygame.KSCAN_A)
    return int(event.key)
