"""Keeps PyTorch's global state and this package's work apart."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

_lock, _undo, _calls = Lock(), ExitStack(), 0


@contextmanager
def isolated() -> Iterator[None]:
    """Work in float32, then put back the caller's default dtype and generator. It decorates the entry points.

    All threads share that state, so the first call to start saves it and the last to end restores it.
    """
    global _calls
    with _lock:
        # A caller who has not imported PyTorch has no state, and some labelers do without it.
        if not _calls and (torch := sys.modules.get("torch")):
            _undo.callback(torch.set_rng_state, torch.get_rng_state())
            _undo.callback(torch.set_default_dtype, torch.get_default_dtype())
            torch.set_default_dtype(torch.float32)
        _calls += 1
    try:
        yield
    finally:
        with _lock:
            _calls -= 1
            if not _calls:
                _undo.close()
