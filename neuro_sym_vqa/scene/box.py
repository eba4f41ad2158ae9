"""The bounding box of an object in a picture."""

from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle in pixels, with y pointing down. The fields are in COCO's order.

    Attributes:
        x: The left edge.
        y: The top edge.
        width: The extent to the right.
        height: The extent downwards.
    """

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def from_corners(cls, left: float, top: float, right: float, bottom: float) -> "Box":
        """Return the box with these edges.

        Args:
            left: The x of the left edge.
            top: The y of the top edge.
            right: The x of the right edge.
            bottom: The y of the bottom edge.

        Returns:
            The box. Its width or height is 0 where the edges are the wrong way round.
        """
        return cls(float(left), float(top), max(0.0, float(right - left)), max(0.0, float(bottom - top)))

    @property
    def corners(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom edges."""
        return self.x, self.y, self.x + self.width, self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        """The x and y of the centre."""
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        """The area in square pixels."""
        return self.width * self.height

    def intersection(self, other: "Box") -> "Box":
        """Return the part that lies in both boxes.

        Args:
            other: The second box.

        Returns:
            The intersection, whose area is 0 if the boxes do not overlap.
        """
        left, top = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Box.from_corners(left, top, right, bottom)
