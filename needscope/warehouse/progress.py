"""Progress lines in dbt's own output."""

import time

from dbt_common.events.functions import fire_event
from dbt_common.events.types import Note

QUIET_SECONDS = 3.0


class Progress:
    """Prints every announcement, and the steps between them only now and then."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def announce(self, message: str) -> None:
        self._last = time.monotonic()
        fire_event(Note(msg=f"    {message}"))

    def step(self, message: str) -> None:
        if time.monotonic() - self._last >= QUIET_SECONDS:
            self.announce(message)
