import threading

from kiosk.session.inbox import Inbox


def test_a_wait_that_is_over_before_it_begins_still_ends():
    """With a SimpleQueue under Python 3.11.2 it never does, and the main loop stops until the watchdog acts."""
    inbox, taken = Inbox(view=None), []

    def loop():
        for _ in range(100):
            inbox.call(lambda: None)
            taken.extend([*inbox.take(), *inbox.take(1e-7)])

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    thread.join(30)
    assert len(taken) == 100 and not thread.is_alive()
