"""Run a command for as long as our standard input is open: `python tether.py COMMAND...`.

A server that holds a GPU must not outlive ntscot, even when ntscot is killed.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

_GRACE_SECONDS = 15


def main() -> None:
    child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, start_new_session=True)

    def stop(how: signal.Signals) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, how)

    def stop_when_parted() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop(signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
        stop(signal.SIGKILL)

    threading.Thread(target=stop_when_parted, daemon=True).start()
    status = child.wait()
    stop(signal.SIGKILL)  # any workers that it left behind
    sys.exit(status)


if __name__ == "__main__":
    main()
