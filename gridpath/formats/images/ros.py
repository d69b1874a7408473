"""A ROS occupancy map: a YAML file that names an image and says how to read it."""

import math
import re
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from gridpath.errors import GridError, quote
from gridpath.formats import companions
from gridpath.formats.images import shades
from gridpath.formats.images.pixels import Pixels, decode
from gridpath.formats.legend import Mask, number_of
from gridpath.formats.options import Options
from gridpath.formats.sheet import Sheet
from gridpath.formats.source import Source, within
from gridpath.formats.text.prose import skipped_note
from gridpath.model.world import Placement

_REQUIRED = "image", "occupied_thresh", "free_thresh"
_KEYS = (*_REQUIRED, "negate", "mode")
_PLACING = "resolution", "origin"  # A map opens even if these are unusable.
_MODES = "trinary", "scale", "raw"
_UNKNOWN_GREY = 205  # Map savers write this, even beside thresholds that would make it free.
_MOST_CHARACTERS = 1 << 20
_MOST_DEPTH = 50  # PyYAML takes quadratic time in the depth.
_YAML_LINE = re.compile(
    rf"""\s*([#{{}}\]]|- |["']?({"|".join(_KEYS)})\b(?! \w+ \w)|["']?\w+["']?\s*:\s+\S)"""
)


def read(source: Source, options: Options) -> Sheet:
    options.refuse("a ROS map", "frame")
    if options.takes_any_number:
        options.refuse("a map read by --wall, --threshold or --values", "unknown")
    notes: list[str] = []
    settings = _settings(source.text, notes)
    if missing := [key for key in _REQUIRED if not settings.get(key)]:
        raise GridError(f"a ROS map needs a value for {', '.join(missing)}")
    high, low = (_fraction(settings, key) for key in _REQUIRED[1:])
    mode = (settings.get("mode") or "trinary").lower()
    if mode not in _MODES:
        raise GridError(f"mode is {quote(settings['mode'])}; it may be {', '.join(_MODES)}")
    if mode == "trinary" and options.values:
        raise GridError(
            "--values does not apply to a trinary ROS map, "
            "whose greys mean only free, occupied and unknown"
        )
    image = companions.find(source, settings["image"], notes)
    with within(f"its image {quote(settings['image'], 200)}"):
        pixels = decode(image.data, options, notes)
    mean = pixels.channels.mean(axis=2, dtype=np.float64)
    occupancy, unseen = _occupancy(mean, pixels, mode, settings, notes)
    occupied = (occupancy >= high) & ~unseen
    between = (low < occupancy) & (occupancy < high) & ~unseen
    if mode == "scale":  # ROS rescales this span to 0..100, and what rounds to 0 is free.
        between &= (occupancy - low) * 100 >= (high - low) / 2
    unknown = between | unseen

    sheet = shades.sheet_of(pixels, mean, lambda: np.where(unseen, 1, occupancy), options)
    sheet.placement, sheet.why_unplaced = _placement(settings, notes), "the YAML file gives none"
    sheet.notes += notes
    if options.takes_any_number:
        sheet.unknown = shades.per_symbol(sheet, unseen)
        return sheet
    if sheet.symbols and pixels.alpha is not None:
        # A transparent pixel may share its level with an opaque one, but not its meaning.
        sheet.cells[pixels.alpha < 255] = len(sheet.symbols)
        sheet.symbols = [*sheet.symbols, "transparent"]
    sheet.unknown = shades.per_symbol(sheet, unknown if mode == "trinary" else unseen)
    are_walls = options.unknown in (None, "wall")
    sheet.walls = shades.per_symbol(sheet, occupied | unknown if are_walls else occupied)
    if options.unknown == "solid":
        sheet.solid = shades.per_symbol(sheet, unknown)
    graded = 0 if mode == "trinary" else np.count_nonzero(between)
    if options.unknown is None and (count := np.count_nonzero(unknown) - graded):
        sheet.notes.append(f"read {count} unknown cells as walls; --unknown changes that")
    if graded:
        kind = "walls" if are_walls else options.unknown
        sheet.notes.append(f"read {graded} graded cells as {kind}; --unknown changes that")
    return sheet


def named_files(source: Source) -> list[str]:
    """Return the paths at which `read` may look for the image."""
    return companions.paths(source, _settings(source.text, []).get("image", ""))


def _occupancy(
    mean: NDArray[Any], pixels: Pixels, mode: str, settings: dict[str, str], notes: list[str]
) -> tuple[NDArray[Any], Mask]:
    """Return each cell's chance of being occupied, and the cells that are unknown regardless."""
    negate = settings.get("negate", "0")
    is_negated = yaml.SafeLoader.bool_values.get(negate.lower(), number_of(negate))
    if is_negated not in (0, 1):
        raise GridError(f"negate is {quote(negate)}; it may be 0, 1, true or false")
    if mode == "raw":
        if is_negated:
            notes.append("negate has no effect in mode raw")
        percent = np.rint(mean * (255 / pixels.white))
        return percent / 100, percent > 100
    if "negate" not in settings:
        notes.append("negate is not given; took 0")
    occupancy = (mean if is_negated else pixels.white - mean) / pixels.white
    unseen = np.zeros(mean.shape, bool) if pixels.alpha is None else pixels.alpha < 255
    if mode == "trinary" and not is_negated:
        unseen |= (pixels.channels == _UNKNOWN_GREY * pixels.white / 255).all(axis=2)
    return occupancy, unseen


def _placement(settings: dict[str, str], notes: list[str]) -> Placement | None:
    if "resolution" not in settings:
        return None
    if "origin" not in settings:
        notes.append("origin is not given; took 0, 0, 0")
    try:
        x, y, *yaw = map(float, settings.get("origin", "0,0").split(","))
        (angle,) = yaw or [0.0]
        return Placement(float(settings["resolution"]), x, y, angle, unit="m")
    except ValueError:
        return Placement(math.nan)


def _fraction(settings: dict[str, str], key: str) -> float:
    if not 0 <= (number := number_of(settings[key])) <= 1:
        raise GridError(f"{key} is {quote(settings[key])}; it must be a number from 0 to 1")
    return number


def _settings(text: str, notes: list[str]) -> dict[str, str]:
    if len(text) > _MOST_CHARACTERS:
        raise GridError("this is too long for the YAML file of a ROS map")
    # OpenCV writes a directive that is not YAML, and people type tabs.
    text = re.sub(r"\A\s*+%YAML:.*", "", text).replace("\t", " ")
    try:
        try:
            return _top_level(text)
        except yaml.YAMLError:
            return _top_level(_without_prose(text, notes))
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise GridError(f"{place}this is not valid YAML: {quote(error.problem, 100)}") from None
    except (yaml.YAMLError, UnicodeError):
        raise GridError("this is not valid YAML: it holds a character that YAML forbids") from None


def _without_prose(text: str, notes: list[str]) -> str:
    lines = text.split("\n")
    kept = [index for index, line in enumerate(lines) if _YAML_LINE.match(line)]
    if not kept:
        return text
    first, end = kept[0], kept[-1] + 1
    notes += skipped_note("above", lines[:first]) + skipped_note("below", lines[end:])
    return "\n" * first + "\n".join(lines[first:end])


class _Loader(yaml.BaseLoader):
    """Builds only strings, lists and dictionaries, whatever tags the text has."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        for key, value in self.construct_pairs(node, deep):
            if key in _KEYS and mapping[key] != value:
                raise GridError(f"{key} is given twice, with different values")
            if key in _PLACING and mapping[key] != value:
                mapping[key] = ""  # The map still opens, with no resolution.
        return mapping


def _top_level(text: str) -> dict[str, str]:
    """Return the relevant settings as text. The items of `origin` are joined by commas."""
    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        if isinstance(event, yaml.AliasEvent):
            raise GridError("it uses a YAML alias, which may expand without limit; write it out")
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _MOST_DEPTH:
            raise GridError("the YAML is nested too deep")
    roots = [root for root in yaml.load_all(text, _Loader) if isinstance(root, dict)]
    if len(roots) > 1:
        raise GridError("the YAML holds several documents; keep just the map's")
    root = roots[0] if roots else {}
    for key in _KEYS:
        if not isinstance(root.get(key, ""), str):
            raise GridError(f"{key} must be a single value")
    if isinstance(root.get("origin"), list):
        root["origin"] = ",".join(map(str, root["origin"]))
    return {key: str(root[key]) for key in _KEYS + _PLACING if key in root}
