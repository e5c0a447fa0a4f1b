"""A worker process. It ends when its standard input does, so it cannot outlive its parent."""

from __future__ import annotations

import gc
import os
import pickle
import signal
import threading
import time
from contextlib import suppress
from queue import SimpleQueue

from deepweave.workspace.workers.jobs import Order, Runner

_YOUNG_OBJECTS = 100_000  # a page's objects all stay alive until it is done
_GRACE_SECONDS = 3  # to close a browser and remove temporary files


def _listen(orders: SimpleQueue[Order | None]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError), os.fdopen(0, "rb", closefd=False) as stream:
        while True:
            orders.put(pickle.load(stream))
    os.kill(os.getpid(), signal.SIGINT)
    orders.put(None)
    time.sleep(_GRACE_SECONDS)
    os._exit(1)


def main() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not pass for an answer
    orders: SimpleQueue[Order | None] = SimpleQueue()
    with Runner() as runner, suppress(KeyboardInterrupt, BrokenPipeError), answers:
        try:
            threading.Thread(target=_listen, args=(orders,), daemon=True).start()
            pickle.dump(runner.key, answers)
            answers.flush()
            while order := orders.get():
                answer = runner.run(order)
                pickle.dump((runner.key, answer), answers)
                answers.flush()
        finally:
            signal.signal(signal.SIGINT, lambda *_: None)
    gc.freeze()  # for a quick exit


if __name__ == "__main__":
    main()
