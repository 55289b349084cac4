"""Changing a setting while the kiosk runs."""

from collections.abc import Iterator

from kiosk.model import intents
from kiosk.session.context import Context
from kiosk.session.menus import TABLE
from kiosk.session.registry import handles
from kiosk.session.steps import Action, Step, menu
from kiosk.text import Text, next_language, plain, word


@handles(intents.SetSetting)
def set_setting(context: Context, intent: intents.SetSetting) -> None:
    context.settings.change(intent.section, intent.key, intent.value)


@handles(intents.SetLift)
def set_lift(context: Context, intent: intents.SetLift) -> Step:
    context.tell(Text(f"lift.{intent.lift}"))
    return intents.SetSetting("play", "lift", intent.lift)


@handles(intents.NextLanguage)
def change_language(context: Context, intent: intents.NextLanguage) -> Step:
    return intents.SetSetting("display", "language", next_language(context.settings.current.display.language))


@TABLE.offers(1)
def lifting(context: Context, _: None) -> Iterator[Action]:
    def name(lift: intents.Lift) -> Text:
        return Text("recommended", (Text(f"lift.{lift}"),)) if lift == "ends-turn" else Text(f"lift.{lift}")

    lifts = (Action(name(lift), intents.SetLift(lift)) for lift in intents.LIFTS)
    yield Action(Text("menu.lift"), menu(Text("menu.lift"), *lifts), keys_only=True)


@TABLE.offers(5)
def language(context: Context, _: None) -> Iterator[Action]:
    following = next_language(context.settings.current.display.language)
    yield Action(plain(word("language", following)), intents.NextLanguage(), keys_only=True)
