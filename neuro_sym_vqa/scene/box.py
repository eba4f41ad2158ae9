"""A rectangle in a picture."""

from typing import NamedTuple


class Box(NamedTuple):
    """Top-left corner and size, in pixels, with y pointing down: COCO's order."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def from_corners(cls, left: float, top: float, right: float, bottom: float) -> "Box":
        return cls(float(left), float(top), max(0.0, float(right - left)), max(0.0, float(bottom - top)))

    @property
    def corners(self) -> tuple[float, float, float, float]:
        """Left, top, right, bottom."""
        return self.x, self.y, self.x + self.width, self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    def intersection(self, other: "Box") -> "Box":
        """The shared part, which has no area where there is none."""
        a, b = self.corners, other.corners
        return Box.from_corners(max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3]))
