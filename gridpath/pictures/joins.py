"""Draw what joins cells that are far apart: a map's links, and its sides that wrap."""

import numpy as np
from PIL import Image, ImageDraw

from gridpath.pictures import colours
from gridpath.pictures.colours import Colour
from gridpath.pictures.legend import Entry
from gridpath.pictures.masks import Cells
from gridpath.pictures.scene import Scene
from gridpath.pictures.shapes import Layout, Points, arrowhead, stroke

BOW = 0.2  # How far an arc's control point is from its chord, as a fraction of the chord.
ARC_POINTS = 25
DASH = 6


def add_links(image: Image.Image, scene: Scene, layout: Layout, taken: bool) -> list[Entry]:
    """Draw as arrows the links that the path takes, or else the others."""
    steps = np.flatnonzero(scene.steps.is_link)
    links = scene.path[steps[:, None] + (0, 1)]
    if not taken:
        used = {link.tobytes() for link in links}
        links = scene.links[[link.tobytes() not in used for link in scene.links]]
    if not len(links):
        return []
    is_faint = not taken and len(scene.path) > 0
    colour = colours.UNUSED_LINK if is_faint else colours.LINK
    width = max(3, layout.cell * 0.14) if taken else max(1.5, layout.cell * 0.06)
    lines = [line for link in links for line in _arrow(image, layout.centres(link), width)]
    if not is_faint:
        stroke(image, lines, width + 2, colours.PAPER)
    stroke(image, lines, width, colour)
    return [(_sample(colour, 3 if taken else 1.5), "link taken" if taken else "link")]


def _arrow(image: Image.Image, ends: Points, width: float) -> list[Points]:
    """Return an arc, its head and a dot at its tail. A link and its reverse bow opposite ways."""
    a, b = ends
    control = (a + b) / 2 + (b - a)[::-1] * (BOW, -BOW)
    control = control.clip(0, image.size)
    t = np.linspace(0, 1, ARC_POINTS)[:, None]
    arc = (1 - t) ** 2 * a + 2 * t * (1 - t) * control + t**2 * b
    angles = np.linspace(0, 2 * np.pi, 9)
    dot = a + width * 0.7 * np.column_stack([np.cos(angles), np.sin(angles)])
    return [arc, arrowhead(control, b, 5 + 2.2 * width), dot]


def _sample(colour: Colour, width: float) -> Image.Image:
    image = Image.new("RGB", (30, 18), colours.PAPER)
    tail, tip = np.array([(2.0, 9), (26, 9)])
    stroke(image, [np.array([tail, tip]), arrowhead(tail, tip, 9)], width, colour)
    return image


def add_seams(image: Image.Image, scene: Scene, layout: Layout) -> list[Entry]:
    """Dash the sides of the frame that wrap."""
    if not any(scene.grid.wrap):
        return []
    pen, near = ImageDraw.Draw(image), layout.margin - 3
    for axis in np.flatnonzero(scene.grid.wrap):
        length, depth = image.size[:: -1 if axis else 1]
        for side in near, depth - layout.margin + 1:
            for at in range(layout.margin, length - layout.margin, 2 * DASH):
                box = (side, at, side + 1, at + DASH) if axis else (at, side, at + DASH, side + 1)
                pen.rectangle(box, colours.INK)
    sample = Image.new("RGB", (3 * DASH, 2), colours.INK)
    sample.paste(colours.PAPER, (DASH, 0, 2 * DASH, 2))
    return [(sample, "side that wraps")]


def pieces(scene: Scene) -> list[Points]:
    """Cut the path at each link and each seam. At a seam, both pieces run on to the map's side."""
    path, steps = scene.path + scene.middle, scene.steps
    cuts = np.flatnonzero(steps.is_link | steps.is_wrapped)
    parts = np.split(path, cuts + 1)
    for number, step in enumerate(cuts):
        if steps.is_wrapped[step]:
            leaves = _at_side(scene, path[step], steps.moves[step])
            enters = _at_side(scene, path[step + 1], -steps.moves[step])
            parts[number] = np.vstack([parts[number], leaves])
            parts[number + 1] = np.vstack([enters, parts[number + 1]])
    return parts


def seam_arrows(scene: Scene, layout: Layout, length: float) -> list[Points]:
    """Return an arrowhead for each place where the path leaves the map."""
    is_wrapped = scene.steps.is_wrapped
    arrows: list[Points] = []
    for cell, move in zip(scene.path[:-1][is_wrapped], scene.steps.moves[is_wrapped], strict=True):
        before, side = layout.centres(np.array([cell, _at_side(scene, cell, move)]))
        tip = side + move[::-1] / np.hypot(*move) * min(length / 2, layout.margin / 2)
        arrows += np.array([side, tip]), arrowhead(before, tip, length)
    return arrows


def _at_side(scene: Scene, cell: Points | Cells, move: Cells) -> Points:
    """Return the fractional position at which a move from this cell leaves the map."""
    room = np.where(move > 0, np.subtract(scene.grid.shape, cell) - 0.5, cell + 0.5)
    place: Points = cell + move * (room[move != 0] / abs(move[move != 0])).min()
    return place
