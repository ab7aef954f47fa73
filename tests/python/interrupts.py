"""Ctrl-C, for tests."""

import _thread
import signal
import threading


def interrupt_after(seconds, how=_thread.interrupt_main):
    # A job that a shell starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(seconds, how).start()
