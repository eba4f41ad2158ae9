"""`NsvqaError`, the one exception for mistakes that a user can fix, and helpers that build its messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class NsvqaError(Exception):
    """A mistake that the user can fix, such as a missing file or an unknown name.

    The message names the cause and what to do. The command line prints it without a traceback.
    """


def unknown_name_error(kind: str, name: object, known: Iterable[str]) -> NsvqaError:
    """Return the error for a failed look-up, which suggests the nearest known name and lists them all.

    For example: "Unknown color 'rde'. Did you mean 'red'? Known: red, blue."
    """
    names = list(known)
    nearest = get_close_matches(str(name), names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return NsvqaError(f"Unknown {kind} {name!r}.{hint} Known: {', '.join(names) or 'none'}.")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Prefix the message of any `NsvqaError` that is raised inside the `with` block with where it happened.

    Args:
        place: The file or record that is being read, such as "scenes.json, scene 3".

    Raises:
        NsvqaError: If the block raises one. Its message becomes "PLACE: MESSAGE".
    """
    try:
        yield
    except NsvqaError as error:
        raise NsvqaError(f"{place}: {error}") from None
