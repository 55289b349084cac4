"""Where other threads meet the kiosk: intents go into one queue, and views come out."""

import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Literal, TypeVar

from kiosk.errors import KioskError
from kiosk.model.intents import Intent
from kiosk.model.view import View
from kiosk.text import Text
from vision.reading import Array

T = TypeVar("T")


@dataclass(frozen=True)
class Outcome:
    status: Literal["done", "stale", "refused"]
    revision: int
    reason: Text | None = None
    can_override: bool = False
    """The rules refused it, and `Do(..., override=True)` would go through."""


@dataclass(frozen=True)
class Request:
    intent: Intent
    revision: int | None
    proposal: int | None
    id: str | None
    outcome: "Future[Outcome]"


class Inbox:
    """Safe to use from any thread. The session alone calls `take` and `publish`."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.frame: Callable[[], Array | None] = lambda: None
        """The camera's newest full picture. Do not write to it."""
        # Not SimpleQueue: in Python 3.11.2, which a Pi has, its `get` can overrun a short timeout for ever.
        self._requests: queue.Queue[Request | Callable[[], None]] = queue.Queue()
        self._listeners: tuple[Callable[[View], None], ...] = ()
        self._lock = threading.Lock()

    def submit(
        self, intent: Intent, revision: int | None = None, proposal: int | None = None, id: str | None = None
    ) -> "Future[Outcome]":
        """Queues an intent. Given the numbers of the view it was made on, it is refused if they have changed.

        The outcome is set once the command is stored, with the request's `id`, and `view` shows it.
        """
        request = Request(intent, revision, proposal, id, Future())
        self._requests.put(request)
        return request.outcome

    def call(self, function: Callable[[], T]) -> "Future[T]":
        """Runs a short function on the writer's thread, such as one that reads the store."""
        result: Future[T] = Future()

        def run() -> None:
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(function())
                except Exception as error:
                    result.set_exception(error)
                    if not isinstance(error, KioskError):  # a refusal is the caller's business alone
                        raise

        self._requests.put(run)
        return result

    def subscribe(self, listener: Callable[[View], None]) -> Callable[[], None]:
        """`listener` gets each changed view on the writer's thread, and must not block. Gives the way to stop."""
        with self._lock:
            self._listeners += (listener,)

        def unsubscribe() -> None:
            with self._lock:
                self._listeners = tuple(other for other in self._listeners if other is not listener)

        return unsubscribe

    def take(self, wait: float = 0.0) -> Iterator[Request | Callable[[], None]]:
        """What is queued now, waiting up to `wait` seconds for the first."""
        try:
            yield self._requests.get(timeout=wait) if wait > 0 else self._requests.get_nowait()
        except queue.Empty:
            return
        for _ in range(self._requests.qsize()):
            yield self._requests.get_nowait()

    def publish(self, view: View) -> None:
        if view != self.view:
            self.view = view
            for listener in self._listeners:
                listener(view)
