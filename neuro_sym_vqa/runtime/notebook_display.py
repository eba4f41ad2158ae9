"""The mixin that gives scenes, answers and results a rich display in a Jupyter notebook."""

from pkgutil import resolve_name
from typing import Any, Self


class NotebookDisplay:
    """A value that a notebook shows as HTML.

    It may have a backdrop: the picture that a scene is drawn on, or the scene that an answer is drawn on.
    The backdrop is a slot and not a dataclass field, so it is never compared, copied or stored with the value.
    """

    __slots__ = ("_backdrop",)

    def set_backdrop(self, backdrop: Any) -> Self:
        """Set the backdrop in place, even on a frozen value, and return the value."""
        object.__setattr__(self, "_backdrop", backdrop)
        return self

    @property
    def backdrop(self) -> Any:
        """What the value is drawn on, or None if that was never set."""
        return getattr(self, "_backdrop", None)

    def _repr_html_(self) -> Any:
        # The drawing code is in a higher layer, so it is imported by name when a notebook asks for it.
        return resolve_name("neuro_sym_vqa.presentation.notebook:as_html")(self)
