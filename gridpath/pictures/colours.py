"""The palette. Marks take Okabe and Ito's colours, which colour-blind people can tell apart."""

import numpy as np
from numpy.typing import NDArray

Colour = tuple[int, int, int]

PAPER = (255, 255, 255)
INK = (33, 37, 43)
FRAME = (150, 156, 166)

PATH = (0, 114, 178)
BROKEN = (213, 94, 0)
START = (0, 158, 115)
GOAL = (240, 228, 66)
STOP = ONE_WAY = (230, 159, 0)
THIN_WALL = (204, 121, 167)
LINK = (142, 68, 173)
UNUSED_LINK = (176, 150, 200)
FAINT = (96, 104, 118)  # a path that has legs drawn over it

OPEN = (250, 249, 245)
DEAREST = (166, 108, 44)
COSTS = OPEN, (243, 227, 184), (222, 184, 110), DEAREST
WALL = (150, 158, 170)
HARDEST = (72, 80, 96)
SOLID = (20, 22, 26)
HATCH = (170, 174, 182)
UNKNOWN = (208, 216, 224)
REACHED = (86, 180, 233)

# The viridis colour map, without its darkest fifth, which would look like the walls.
HEAT = (
    (65, 68, 135),
    (53, 95, 141),
    (42, 120, 142),
    (33, 145, 140),
    (34, 168, 132),
    (68, 191, 112),
    (122, 209, 81),
    (189, 223, 38),
    (253, 231, 37),
)
HEAT_WALL = (38, 38, 40)
UNREACHABLE = (244, 242, 245)


def ramp(stops: tuple[Colour, ...], count: int) -> NDArray[np.uint8]:
    """Return `count` colours, one a row, that run evenly through the stops."""
    places = np.linspace(0, len(stops) - 1, count)
    channels = [np.interp(places, range(len(stops)), channel) for channel in np.transpose(stops)]
    return np.stack(channels, 1).round().astype(np.uint8)


def tinted(colour: Colour) -> Colour:
    """Return how a cell of this colour looks in the region that was reached or swept."""
    red, green, blue = ((own + tint) // 2 for own, tint in zip(colour, REACHED, strict=True))
    return red, green, blue
