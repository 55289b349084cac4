"""Keeps a driver running on a thread of its own: holds the newest picture, notices faults, and reopens."""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field

from hardware.camera import Camera, Controls, Frame, Image
from hardware.cameras.driver import READ_TIMEOUT, Driver, Picture
from hardware.errors import HardwareError
from hardware.health import Health, Status
from hardware.retry import Patience, log_change

MOST_STUCK_THREADS = 3
LOCK_TIMEOUT = 20.0

log = logging.getLogger(__name__)


@dataclass
class _Connection:
    """One try at the device. A driver stuck in native code cannot be stopped, only dropped."""

    deadline: float
    dropped: bool = False
    delivered: bool = False
    last_good: float = field(default_factory=time.monotonic)
    next_check: float = 0.0


def _explained(error: Exception) -> HardwareError:
    if isinstance(error, HardwareError):
        return error
    log.debug("camera driver crashed", exc_info=error)
    return HardwareError(f"its driver failed: {error!r}")


class SupervisedCamera(Camera):
    def __init__(
        self,
        name: str,
        connect: Callable[[], Driver],
        controls: Controls | None = None,
        patience: Patience | None = None,
    ) -> None:
        self._connect = connect
        self._controls = controls
        self._patience = patience or Patience()
        self._health = Health(Status.STARTING, name)
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._newest: Picture | None = None
        self._newest_full: Picture | None = None
        self._heard_at = time.monotonic()
        self._fingerprint, self._fingerprint_since = -1, 0.0
        self._waiting_for_full = 0
        self._lock_requests: list[tuple[Controls, Future[Controls | None]]] = []
        self._supervisor = threading.Thread(target=self._supervise, name="camera-supervisor", daemon=True)
        self._supervisor.start()

    def preview(self, after: float = 0.0, timeout: float = 0.0) -> Frame | None:
        return self._frame(lambda: self._newest, lambda picture: picture.small(), after, timeout)

    def capture(self, after: float = 0.0, timeout: float = 5.0) -> Frame:
        with self._changed:
            self._waiting_for_full += 1
            if self._newest and self._newest.taken_at > after:
                after = math.nextafter(self._newest.taken_at, 0)
                timeout = max(timeout, READ_TIMEOUT)  # the frame exists, and a Pi camera has only to send it
        try:
            frame = self._frame(lambda: self._newest_full, lambda picture: picture.full(), after, timeout)
        finally:
            with self._changed:
                self._waiting_for_full -= 1
        if frame is None:
            raise self._failure()
        return frame

    def health(self) -> Health:
        health, silence = self._health, time.monotonic() - self._heard_at
        if health.status is Status.OK and silence > self._patience.stall:
            return Health(Status.STALLED, health.name, "it has stopped sending pictures")
        if health.status is Status.STARTING and silence > 1.5 * self._patience.stall:
            return Health(Status.STALLED, health.name, "it has sent no picture yet")
        return health

    def lock(self, wanted: Controls) -> Controls | None:
        request: tuple[Controls, Future[Controls | None]] = (wanted, Future())
        with self._changed:
            if self._health.failing or self._closed.is_set():
                raise self._failure()
            self._lock_requests.append(request)
        try:
            return request[1].result(LOCK_TIMEOUT)
        except TimeoutError:
            request[1].cancel()
            raise self._failure() from None

    def close(self) -> None:
        self._closed.set()
        self._supervisor.join()
        with self._changed:
            self._health = Health(Status.OFF, self._health.name)
            self._newest = self._newest_full = None
            self._changed.notify_all()

    def _failure(self) -> HardwareError:
        health = self.health()
        status = health.status if health.failing else Status.STALLED
        return HardwareError(f"camera {health.name}: {health.problem or 'no picture came in time'}", status)

    def _frame(
        self,
        newest: Callable[[], Picture | None],
        pixels: Callable[[Picture], Image | None],
        after: float,
        timeout: float,
    ) -> Frame | None:
        deadline = time.monotonic() + timeout
        while True:
            with self._changed:
                while (picture := newest()) is None or picture.taken_at <= after or self.health().failing:
                    if self._closed.is_set() or (left := deadline - time.monotonic()) <= 0:
                        return None
                    self._changed.wait(left)
            if (image := pixels(picture)) is not None:  # decoded outside the lock, on the caller's thread
                return Frame(image, picture.taken_at, picture.size)
            if time.monotonic() > deadline:
                return None
            after = picture.taken_at

    def _supervise(self) -> None:
        retry, stuck = 0.0, list[threading.Thread]()
        while not self._closed.wait(retry):
            stuck = [thread for thread in stuck if thread.is_alive()]
            if len(stuck) >= MOST_STUCK_THREADS:
                self._fail(HardwareError("its driver is stuck: replug it, or restart the computer", Status.STALLED))
                continue
            connection = _Connection(deadline=time.monotonic() + self._patience.opening)
            reader = threading.Thread(target=self._serve, args=(connection,), name="camera-reader", daemon=True)
            reader.start()
            while reader.is_alive() and time.monotonic() < connection.deadline and not self._closed.is_set():
                reader.join(min(0.25, self._patience.first_retry))
            connection.dropped = True
            if self._closed.is_set():
                reader.join(2 * READ_TIMEOUT)  # a thread left inside OpenCV can abort the process at exit
            elif reader.is_alive():
                stuck.append(reader)
                self._fail(HardwareError("it has stopped sending pictures", Status.STALLED))
            retry = self._patience.next_retry(0 if connection.delivered else retry)

    def _serve(self, connection: _Connection) -> None:
        try:
            with closing(self._connect()) as driver:
                connection.last_good = time.monotonic()
                try:
                    self._pump(driver, connection)
                except Exception as error:  # reported before closing, which may itself hang
                    self._fail(_explained(error), connection)
        except Exception as error:  # a driver's bug must not end the evening
            self._fail(_explained(error), connection)

    def _pump(self, driver: Driver, connection: _Connection) -> None:
        def publish(picture: Picture | None) -> None:
            self._accept(picture, driver, connection)

        if self._controls or driver.starts_locked:
            self._controls = driver.lock(self._controls or Controls(), publish) or self._controls
        while True:
            publish(driver.read(full=self._waiting_for_full > 0))
            if self._lock_requests:
                wanted, answer = self._lock_requests.pop(0)
                if answer.set_running_or_notify_cancel():
                    try:
                        self._controls = driver.lock(wanted, publish)
                    except Exception as error:
                        cause = _explained(error)
                        answer.set_exception(HardwareError(f"camera {driver.name}: {cause}", cause.status))
                        raise cause from error
                    answer.set_result(self._controls)

    def _accept(self, picture: Picture | None, driver: Driver, connection: _Connection) -> None:
        if connection.dropped or self._closed.is_set():
            raise HardwareError("it was closed, or has stopped sending pictures", Status.STALLED)
        now = time.monotonic()
        connection.deadline = now + self._patience.stall + READ_TIMEOUT
        # Decoding one picture a second shows a stream of rubbish even while nobody is looking.
        if picture is None or (now >= connection.next_check and picture.small() is None):
            if now - connection.last_good > self._patience.stall / 2:
                raise HardwareError("what it sends is not a picture", Status.GARBLED)
            return
        connection.last_good = now
        if now >= connection.next_check:
            connection.next_check = now + 1
        if driver.can_freeze:
            self._check_frozen(picture.fingerprint(), now)
        connection.delivered = True
        with self._changed:
            if self._newest and picture.taken_at <= self._newest.taken_at:
                picture.taken_at = math.nextafter(self._newest.taken_at, math.inf)
            self._newest, self._heard_at = picture, now
            if picture.has_full or not self._waiting_for_full:
                self._newest_full = picture if picture.has_full else None
            self._changed.notify_all()
            self._report(Health(Status.OK, driver.name))

    def _check_frozen(self, fingerprint: int, now: float) -> None:
        if fingerprint != self._fingerprint:
            self._fingerprint, self._fingerprint_since = fingerprint, now
        elif now - self._fingerprint_since > self._patience.freeze:
            raise HardwareError("it is frozen on one picture, or its lens is covered", Status.FROZEN)

    def _fail(self, error: HardwareError, connection: _Connection | None = None) -> None:
        if connection and (connection.dropped or self._closed.is_set()):
            return
        with self._changed:
            self._newest = self._newest_full = None
            self._report(Health(error.status, self._health.name, str(error)))
            waiting, self._lock_requests = self._lock_requests, []
        for _, answer in waiting:
            if answer.set_running_or_notify_cancel():
                answer.set_exception(self._failure())

    def _report(self, health: Health) -> None:
        before, self._health = self._health, health
        log_change(log, "camera", before, health)
