"""Progress bars and notes on standard error, and the time that each stage took."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console


class Progress:
    def __init__(self, show: bool = True) -> None:
        self.console = Console(stderr=True, quiet=not show, highlight=False, markup=False, emoji=False)
        self.seconds: dict[str, float] = defaultdict(float)
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        """Tell the user now, and keep it for the run's record."""
        self.notes.append(message)
        self.say(message)

    def say(self, message: str) -> None:
        self.console.print(message, soft_wrap=True)

    @contextmanager
    def stage(self, name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        """Gives a function to call with the number of steps done."""
        live = not self.console.quiet and (self.console.is_terminal or self.console.is_jupyter)
        columns = (progress.TextColumn("{task.description}"), progress.BarColumn(), progress.TaskProgressColumn())
        bar = progress.Progress(*columns, progress.TimeElapsedColumn(), console=self.console, transient=True)
        task, start = bar.add_task(name, total=total), time.perf_counter()
        if live:
            bar.start()
        try:
            yield lambda done: bar.update(task, completed=done)
        finally:
            if live:
                bar.stop()
        took = time.perf_counter() - start
        self.seconds[name] += took
        if not self.console.is_jupyter:
            self.console.print(f"{name}: {took:.1f} s", style="dim")
