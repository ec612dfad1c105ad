"""Where a point's label goes, so that it covers no other label or point."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from algoverdict.figures.lettering import LINE_HEIGHT, widest

# In pixels, and in order of preference.
_RISES = (14, -14, 0, 28, -28, 42, -42)
_RADIUS = 5


@dataclass(frozen=True)
class Place:
    align: str  # "right" puts the text to the left of its point
    dx: float
    dy: float


@dataclass(frozen=True)
class _Box:
    left: float
    right: float
    middle: float

    def meets(self, other: "_Box") -> bool:
        is_level = abs(self.middle - other.middle) < LINE_HEIGHT
        return is_level and self.left < other.right and other.left < self.right


def places(points: Sequence[tuple[float, float, str]], width: float, height: float) -> list[Place]:
    """For points in pixels from the top left of the plot, each with its text."""
    taken, found = [_Box(x - _RADIUS, x + _RADIUS, y) for x, y, _ in points], []
    for x, y, text in points:
        choices, length = {}, widest([text])
        for rise, align in product(_RISES, ("right", "left")):
            gap = 2 if rise else 2 * _RADIUS
            left = x - gap - length if align == "right" else x + gap
            box = _Box(left, left + length, y - rise)
            is_outside = box.left < 0 or box.right > width or box.middle > height
            faults = sum(map(box.meets, taken)) + is_outside / 2
            choices[Place(align, -gap if align == "right" else gap, -rise)] = faults, box
        best = min(choices, key=lambda place: choices[place][0])
        taken.append(choices[best][1])
        found.append(best)
    return found
