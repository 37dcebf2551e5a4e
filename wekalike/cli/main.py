"""The entry point: picks the command, and turns every failure into a message and an exit code."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from types import FrameType

from wekalike.core.errors import WekalikeError, without_secrets

INTERRUPTED = 130
_BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_ENDING_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGXCPU") if hasattr(signal, name)
]


def run() -> None:
    """Run as a process."""
    # Our own threads split the work. BLAS's would compete with them, take long to start, and change the last digits.
    os.environ.update(dict.fromkeys(_BLAS_THREADS, "1"))
    _fill_closed_streams()
    gc.disable()  # importing makes many objects and no garbage; commands enable it again
    for number in _ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _exit_on_signal)
    code = main(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or the exit would try again, and fail
    if "distributed" in sys.modules or "matplotlib" in sys.modules:  # these have cleaning up to do
        sys.exit(code)
    os._exit(code)  # tearing down the interpreter would take a tenth of a small run


def main(words: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    try:
        from wekalike.cli.dispatch import dispatch

        dispatch(list(words))
    except KeyboardInterrupt:
        return INTERRUPTED
    except WekalikeError as error:
        return _fail(str(error), error.exit_code)
    except MemoryError:
        return _fail("Out of memory. Use fewer rows with --sample, or use fewer threads with --threads 1.")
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


def _fill_closed_streams() -> None:
    """A file that we open must not take a closed stream's number. Writing to a closed standard output still fails."""
    for name, access, mode in (("stdin", os.O_RDONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode))


def _fail(message: str, code: int = 1) -> int:
    from wekalike.cli.terminal import tell

    tell("Error", without_secrets(message), fg="red", bold=True)
    return code


def _exit_on_signal(number: int, frame: FrameType | None) -> None:
    for each in _ENDING_SIGNALS:  # a closing terminal sends two, and the second would cut the cleaning short
        signal.signal(each, signal.SIG_IGN)
    raise SystemExit(128 + number)  # unwinding removes half-written files
