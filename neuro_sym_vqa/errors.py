"""The one error that a user's mistake raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class NsvqaError(Exception):
    """Something the user can mend. The message names the cause and the fix."""


def unknown_name(kind: str, name: object, known: Iterable[str]) -> NsvqaError:
    """The error for a failed look-up, with the nearest known name and the full list."""
    names = list(known)
    nearest = get_close_matches(str(name), names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return NsvqaError(f"Unknown {kind} {name!r}.{hint} Known: {', '.join(names) or 'none'}.")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file or record name in front of any of our errors raised inside."""
    try:
        yield
    except NsvqaError as error:
        raise NsvqaError(f"{place}: {error}") from None
