"""Draw the path and the marks over the terrain. Marks stay visible however small the cells are."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gridpath.model.body import POINT
from gridpath.pictures import colours, joins, legend, thin_walls
from gridpath.pictures.legend import SWATCH, Entry
from gridpath.pictures.masks import Cells, Mask
from gridpath.pictures.scene import Scene
from gridpath.pictures.shapes import Layout, Points, stamp, stroke, symbol

LEAST_END_RADIUS = 9
LEAST_BROKEN_RADIUS = 7
LEAST_WAYPOINT_RADIUS = 5
LEAST_PATH_WIDTH = 3
MOST_PATH_COVER = 0.25  # of the picture; a path that would hide more is drawn thinner
CROWD = 100  # broken walls; more than this are drawn smaller, and under the path


def add(image: Image.Image, scene: Scene, layout: Layout) -> list[Entry]:
    """Draw every mark, and return the legend's entries for them."""
    end_radius = max(LEAST_END_RADIUS, round(layout.cell * 0.34))
    key: list[Entry] = []

    def centres(positions: Cells) -> Points:
        return layout.centres(positions + scene.middle)

    def mark(name: str, points: Points, radius: float, text: str) -> None:
        if len(points):
            stamp(image, symbol(name, round(radius)), points)
            if not any(entry[-1] == text for entry in key):
                key.append((symbol(name, SWATCH // 2), text))

    broken_text = "crossing" if scene.counts_crossings else "broken wall"
    joins_key = joins.add_links(image, scene, layout, taken=False)
    joins_key += joins.add_seams(image, scene, layout)
    has_arrows = layout.cell >= thin_walls.SMALLEST_DRAWN
    walls_key = [] if has_arrows else thin_walls.add(image, scene, layout)
    width = _add_route(image, scene, layout, key)
    key += joins.add_links(image, scene, layout, taken=True)
    if has_arrows:  # over the path, which would hide them
        walls_key = thin_walls.add(image, scene, layout)
    if scene.swept is not None and len(scene.body) * layout.cell > width + 2:
        key.append((legend.swatch(colours.tinted(colours.OPEN)), "swept by the body"))
    if scene.body != POINT and len(scene.body) * layout.cell > 2 * end_radius + 4:
        for ends in scene.starts, scene.goals, scene.stop:
            _outline(image, scene.under(ends), layout)
        key.append((legend.swatch(colours.PAPER, outline=colours.INK), "body"))
    radius = max(LEAST_WAYPOINT_RADIUS, layout.cell * 0.22)
    mark("waypoint", centres(scene.waypoints), radius, "waypoint")

    broken = _merged(scene.broken, layout)
    crossed = layout.centres((scene.path[:-1] + scene.steps.moves / 2)[scene.steps.spent > 0])
    is_at_an_end = np.zeros(len(broken), bool)
    for end in centres(scene.path[[0, -1]]) if len(broken) else ():
        is_at_an_end |= np.abs(broken - end).max(1) < end_radius
    radius = max(LEAST_BROKEN_RADIUS, layout.cell * 0.48)
    mark("crossed", crossed, max(LEAST_BROKEN_RADIUS, radius / 2), "broken thin wall")
    if len(broken) + len(crossed) > CROWD and layout.cell < LEAST_BROKEN_RADIUS:
        mark("broken", broken, LEAST_BROKEN_RADIUS - 1, broken_text)
        route = [centres(scene.waypoints)] if len(scene.waypoints) else _lines(scene, layout)
        stroke(image, route, 1.5, colours.PATH)
    else:
        mark("broken", broken[~is_at_an_end], radius, broken_text)

    # The start is the smallest and comes last, so that both show where ends meet.
    others = len(key)
    goal = "goal" if scene.heat is None else "white goal"  # on a heat map yellow means far away
    mark(goal, centres(scene.goals), end_radius, _goal_text(scene))
    mark("stop", centres(scene.stop), end_radius * 1.25, "stops short")
    mark("start", centres(scene.starts), end_radius - 1, "start")
    key[:] = [*reversed(key[others:]), *key[:others]]
    mark("broken", broken[is_at_an_end], end_radius * 0.7, broken_text)
    return key + joins_key + walls_key


def _merged(broken: Cells, layout: Layout) -> Points:
    """Return where to mark broken walls. Neighbours that one mark would cover share that mark."""
    points = layout.centres(broken)
    if layout.cell >= LEAST_BROKEN_RADIUS or not len(broken):
        return points
    firsts = np.flatnonzero(np.append(True, np.abs(np.diff(broken, axis=0)).max(1) > 1))
    counts = np.diff(firsts, append=len(points))
    spans = np.maximum.reduceat(points, firsts) - np.minimum.reduceat(points, firsts)
    is_short = spans.max(1) <= 2 * LEAST_BROKEN_RADIUS
    return np.vstack([points[(firsts + counts // 2)[is_short]], points[~is_short.repeat(counts)]])


def _goal_text(scene: Scene) -> str:
    if scene.reached is not None:
        return f"goal, {legend.no_path(scene)}"
    return "goal, missed" if len(scene.stop) else "goal"


def _add_route(image: Image.Image, scene: Scene, layout: Layout, key: list[Entry]) -> float:
    """Draw the path, faintly if there are legs to draw over it. Return the wider line's width."""
    path, legs = (cells + scene.middle for cells in (scene.path, scene.waypoints))
    width = 0.0
    if len(path) > 1 and len(legs) > 1:
        stroke(image, _lines(scene, layout), max(1.5, layout.cell * 0.08), colours.FAINT)
        key.append((Image.new("RGB", (22, 2), colours.FAINT), "path"))
    elif len(path) > 1:
        width = _add_line(image, _lines(scene, layout), layout)
        if arrows := joins.seam_arrows(scene, layout, 7 + width):
            stroke(image, arrows, max(2, width / 2), colours.PATH)
        key.append((Image.new("RGB", (22, 4), colours.PATH), "path"))
        if layout.cell >= 8 and np.abs(scene.steps.moves).max() > 1:
            pen, radius = ImageDraw.Draw(image), width * 0.9
            for x, y in layout.centres(path).tolist():  # where each jump lands
                pen.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), colours.PATH)
    if len(legs) > 1:
        width = _add_line(image, [layout.centres(legs)], layout)
        key.append((Image.new("RGB", (22, 4), colours.PATH), "leg"))
    return width


def _add_line(image: Image.Image, lines: list[Points], layout: Layout) -> float:
    length = sum(float(np.hypot(*np.diff(points, axis=0).T).sum()) for points in lines)
    widest = MOST_PATH_COVER * image.width * image.height / max(1, length)
    width = max(layout.cell * 0.26, min(LEAST_PATH_WIDTH, widest), min(1, layout.cell))
    if width >= LEAST_PATH_WIDTH and width + 2 <= widest:
        stroke(image, lines, width + 2, colours.PAPER)
    stroke(image, lines, width, colours.PATH)
    return width


def _lines(scene: Scene, layout: Layout) -> list[Points]:
    """Return the path's pieces in pixels. Among hexagons, equal offsets need not run straight."""
    pieces = joins.pieces(scene)
    return [layout.centres(piece if layout.hexagons else _turns(piece)) for piece in pieces]


def _turns(path: NDArray[Any]) -> NDArray[Any]:
    """Return the path's ends, and the places where the direction changes."""
    is_kept = np.ones(len(path), bool)
    is_kept[1:-1] = np.diff(path, 2, axis=0).any(1)
    return path[is_kept]


def _outline(image: Image.Image, cells: Mask, layout: Layout) -> None:
    if not cells.any():
        return
    size = image.width - 2 * layout.margin, image.height - 2 * layout.margin
    inside = core = np.array(
        Image.fromarray(cells[layout.box]).resize(size, Image.Resampling.NEAREST)
    )
    for _ in range(2 if layout.cell >= 8 else 1):
        wide = np.pad(core, 1)
        core = core & wide[2:, 1:-1] & wide[:-2, 1:-1] & wide[1:-1, 2:] & wide[1:-1, :-2]
    image.paste(colours.INK, (layout.margin, layout.margin), Image.fromarray(inside & ~core))
