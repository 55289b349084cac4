"""The table of handlers, and the menus that list what may be done now. Keys and phone both go through these."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from kiosk.errors import Refusal
from kiosk.model.intents import Intent
from kiosk.session.context import Context
from kiosk.session.steps import Action, Menu, Step, Submenu, menu
from kiosk.text import Text

T = TypeVar("T")
Handler = Callable[[Context, T], Step | None]
Offer = Callable[[Context, T], Iterable[Action]]

HANDLERS: dict[type, Handler[Any]] = {}
MENUS: dict[str, "NamedMenu[Any]"] = {}


def handles(*kinds: type) -> Callable[[Handler[T]], Handler[T]]:
    """Registers the handler of an intent, or of another step. It gives the step that follows, if any."""

    def register(handler: Handler[T]) -> Handler[T]:
        HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


def phone_intents() -> dict[str, type[Intent]]:
    return {kind.__name__: kind for kind in HANDLERS if issubclass(kind, Intent) and kind.from_phone}


@dataclass
class NamedMenu(Generic[T]):
    """A menu that any module may add actions to. It is about a subject: a combatant, a die, or nothing."""

    name: str
    title: Callable[[Context, T], Text]
    find: Callable[[Context, str], T]
    """The subject, from its id. An empty id means the one that the keys act on."""
    mark: Callable[[T], int | None] = lambda subject: None
    _offers: list[tuple[float, Offer[T]]] = field(default_factory=list)

    def __post_init__(self) -> None:
        MENUS[self.name] = self

    def offers(self, place: float) -> Callable[[Offer[T]], Offer[T]]:
        """Registers a function that yields actions. They are listed by `place`."""

        def register(offer: Offer[T]) -> Offer[T]:
            self._offers = sorted([*self._offers, (place, offer)], key=lambda each: each[0])
            return offer

        return register

    def build(self, context: Context, subject: T) -> Menu:
        actions = (action for _, offer in self._offers for action in offer(context, subject))
        return menu(self.title(context, subject), *actions, mark=self.mark(subject))

    def opener(self, context: Context, subject: T) -> Submenu:
        return Submenu(lambda: self.build(context, subject))


def plain_menu(name: str) -> NamedMenu[None]:
    return NamedMenu(name, lambda context, _: Text(f"menu.{name}"), lambda context, _: None)


def follow_path(context: Context, name: str, subject: str, path: Sequence[str]) -> Action:
    """The action that a list of `Action.name`s leads to, from a named menu. It changes nothing."""
    if name not in MENUS:
        raise Refusal("refused.unavailable")
    action: Action | None = Action(Text("menu.main"), MENUS[name].opener(context, MENUS[name].find(context, subject)))
    for wanted in path:
        opened = action and menu_of(action)
        action = next((each for each in opened.options if each.name == wanted), None) if opened else None
    if action is None or not action.enabled or action.keys_only:
        raise Refusal("refused.unavailable")
    return action


def menu_of(action: Action) -> Menu | None:
    then = action.then.build() if isinstance(action.then, Submenu) else action.then
    return then if isinstance(then, Menu) else None
