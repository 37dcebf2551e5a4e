"""The entry point: picks the command, and turns every failure into a message and an exit code."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType

from wekalike.core.errors import WekalikeError, without_secrets

INTERRUPTED = 130


def run() -> None:
    """Run as a process."""
    # Our own threads split the work. BLAS's would compete with them, and take long to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # importing makes many objects and no garbage; commands enable it again
    signal.signal(signal.SIGTERM, _exit_on_signal)
    code = main(sys.argv[1:])
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    if "distributed" in sys.modules or "matplotlib" in sys.modules:  # these have cleaning up to do
        sys.exit(code)
    os._exit(code)  # tearing down the interpreter would take a tenth of a small run


def main(words: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    try:
        from wekalike.cli.dispatch import dispatch

        dispatch(list(words))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return INTERRUPTED
    except WekalikeError as error:
        return _fail(str(error), error.exit_code)
    except MemoryError:
        return _fail("Out of memory. Draw fewer rows with --sample, or use fewer threads with --threads 1.")
    except OSError as error:
        return _fail(f"{error.filename or 'Input or output failed'}: {error.strerror or error}.")
    except Exception as error:
        if os.environ.get("WEKALIKE_TRACEBACK"):
            raise
        return _fail(
            f"wekalike itself failed ({type(error).__name__}: {error}). "
            "Please report this, with the output of the same command under WEKALIKE_TRACEBACK=1."
        )
    return 0


def _fail(message: str, code: int = 1) -> int:
    from wekalike.cli.terminal import tell

    tell("Error", without_secrets(message), fg="red", bold=True)
    return code


def _exit_on_signal(number: int, frame: FrameType | None) -> None:
    raise SystemExit(128 + number)  # unwinding removes half-written files
