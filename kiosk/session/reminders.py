"""The rules' reminders as questions: down or dead at 0, a concentration check, and a recharge roll."""

from kiosk.rules.offers import reminders
from kiosk.session.context import Context
from kiosk.session.steps import Action, Menu, Play

MOST_ASKED = 10


def questions(context: Context) -> tuple[Menu, ...]:
    """They tell of hit points, so only the phone is asked, unless the GM counts those from the keys."""
    keyboard, fight, asked = context.keyboard, context.open_fight.fight, []
    for reminder in sorted(reminders(fight), key=lambda each: each.secret)[:MOST_ASKED]:
        id = f"remind:{reminder.key}:{reminder.id}:{reminder.label}"
        options = tuple(Action(answer.text, Play(answer.commands)) for answer in reminder.answers)
        on_map = keyboard.shows_reminders and not reminder.secret and keyboard.put_aside.get(id) is not fight
        asked.append(Menu(id, reminder.text, options, secret=not on_map))
    return tuple(asked)
