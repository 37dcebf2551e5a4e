"""Progress bars with the time remaining, drawn by rich on standard error."""

from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from wekalike.core.control_characters import escaped
from wekalike.core.monitor import Step

_MOST_BARS = 4


class ProgressBars:
    def __init__(self) -> None:
        self._console = Console(stderr=True)
        self._live: Live | None = None

    def show(self, ages: dict[Step, float]) -> None:
        """Draw these steps, each with the seconds that it has run. With none, the bars are wiped."""
        if not ages:
            if self._live:
                self._live.stop()
            self._live = None
            return
        if not self._live:
            self._live = Live(
                console=self._console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
            )
            self._live.start()
        grid = Table.grid(padding=(0, 1))
        for step, age in list(ages.items())[:_MOST_BARS]:
            share = min(1, step.done / step.total) if step.total else 0
            left = f"{timedelta(seconds=round(age * (1 - share) / share))} left" if share else ""
            label = Text(escaped(step.label), no_wrap=True)
            label.truncate(max(12, self._console.width - 52), overflow="ellipsis")
            grid.add_row(label, ProgressBar(1, share, width=28, complete_style="cyan"), f"{share:4.0%}", left)
        self._live.update(grid, refresh=True)
