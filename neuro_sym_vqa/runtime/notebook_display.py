"""How values appear in a notebook."""

from pkgutil import resolve_name
from typing import Any, Self


class Displayed:
    """What it is drawn on is no field of the value, so it is never compared, copied or stored."""

    __slots__ = ("_backdrop",)

    def displayed_on(self, backdrop: Any) -> Self:
        object.__setattr__(self, "_backdrop", backdrop)
        return self

    @property
    def backdrop(self) -> Any:
        return getattr(self, "_backdrop", None)

    def _repr_html_(self) -> Any:
        return resolve_name("neuro_sym_vqa.presentation.notebook:as_html")(self)  # it is in a higher layer
