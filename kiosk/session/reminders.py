"""The rules' reminders as questions: down or dead at 0, a concentration check, and a recharge roll."""

from kiosk.rules.offers import reminders
from kiosk.session.context import Context
from kiosk.session.steps import Action, Menu, Play

MOST_ASKED = 10


def questions(context: Context) -> tuple[Menu, ...]:
    """They tell of hit points, so only the phone is asked, unless the GM counts those from the keys."""
    due = sorted(reminders(context.open_fight.fight), key=lambda reminder: reminder.secret)
    return tuple(
        Menu(
            f"remind:{reminder.key}:{reminder.id}:{reminder.label}",
            reminder.text,
            tuple(Action(answer.text, Play(answer.commands)) for answer in reminder.answers),
            secret=reminder.secret or not context.keyboard.shows_reminders,
        )
        for reminder in due[:MOST_ASKED]
    )
