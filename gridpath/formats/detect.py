"""Recognise each format by its content, without importing its reader. `FORMATS` gives the order."""

import re
import struct

from gridpath.formats.options import Options
from gridpath.formats.source import HEAD, Source

_NETPBM = b"P1", b"P2", b"P3", b"P4", b"P5", b"P6"
_TIFF = b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"  # The last two begin a BigTIFF.
# These tags give a pixel's size, a tie point, a transform, a CRS and a no-data value.
_GEOTIFF_TAGS = {33550, 33922, 34264, 34735, 42113}
_LIST = "|".join(
    (
        r"""[\[{]\s*+((//|#)[^\n]*+\s*+){0,30}+(vec!)?[\[{"']""",  # [[ or {"
        r"\[\s*+\w*+[{(]\s*+[A-Za-z]\w*+\s*+[:=]",  # objects, which are refused by name
        r"[\[(]\s*+\(|\(\s*+\[",  # tuples
        r"[\[{(]\s*+(new\b|[\w.]{0,20}(?i:array|list)[\w.]{0,20}\()",  # a constructor a row
        r"(=|\A)\s*+\[[\d\s,.+-]+?\d[;\n]",  # MATLAB
        r"(?m:^[ \t]*+[\[{(]\s*+(\d|[#.],|(?i:true|false))[^\[\]{}()]*+[\]})][ ,]*$\s*+[\[{(])",
        r"(?m:^[ \t]*+\[\s*+(\d|(?i:true|false))[^\[\]]*+\][ ,]*$)",  # printed a row a line
    )
)


def has_line(source: Source, word: str, rest: str) -> bool:
    """Return whether a line near the top begins with `word`, in any case, and then `rest`."""
    # Testing for the word first saves compiling the pattern for most files.
    head = source.head.lower()
    return word in head and bool(re.search(rf"(?m)^[ \t]*{word}{rest}", head))


def numpy(source: Source, options: Options) -> bool:
    return source.data.startswith((b"\x93NUMPY", b"PK\x03\x04", b"PK\x05\x06"))


def geotiff(source: Source, options: Options) -> bool:
    """This must work without rasterio, so that such a file is never taken for a picture."""
    if not source.data.startswith(_TIFF):
        return False
    if _GEOTIFF_TAGS & _tiff_tags(source.data):
        return True
    from gridpath.formats.companions import beside_tiff

    return any(  # An .aux.xml file often holds only statistics.
        not suffix.endswith(".xml") or re.search(b"<NoData|<GeoTransform", source.fetch(path))
        for suffix, path in beside_tiff(source).items()
        if source.fetch
    )


def _tiff_tags(data: bytes) -> set[int]:
    """Return the tags in a TIFF's first directory, which is a count followed by entries."""
    order = "<" if data.startswith(b"II") else ">"
    pointer, counter, entry = ("8xQ", "Q", "H18x") if b"+" in data[2:4] else ("4xI", "H", "H10x")
    try:
        (start,) = struct.unpack_from(order + pointer, data)
        (count,) = struct.unpack_from(order + counter, data, start)
        start += struct.calcsize(counter)
        entries = data[start : start + count * struct.calcsize(entry)]
        return {tag for (tag,) in struct.iter_unpack(order + entry, entries)}
    except (struct.error, OverflowError):  # Pillow reports the damage.
        return set()


def image(source: Source, options: Options) -> bool:
    """Pillow is offered every binary file, and the picture formats that are written as text."""
    if source.data.startswith(b"\x89PNG") or not source.is_text:
        return True
    # The bytes of a raw Netpbm image can pass for UTF-16, so they are not decoded as that.
    head = source.data[:HEAD].decode("latin-1") if source.data[:2] in _NETPBM else source.head
    if (head := head.lstrip()).startswith("P"):
        return bool(re.match(r"P[1-6](\s++|#[^\r\n]*+[\r\n]){1,99}\d", head))
    return head.startswith("/* XPM */") or (head.startswith("#define ") and "_bits[]" in head)


def movingai(source: Source, options: Options) -> bool:
    is_map = has_line(source, "height", r"[ \t]+\d+\s*$") and has_line(source, "map", r"\s*$")
    if ".map" in source.head and re.match(r"\s*+\d++\s.*\.map(\s++\d++){5}", source.head):
        return True  # This is a scenario with no `version` line.
    return is_map or has_line(
        source, "version", r"[ \t]+[\d.]+\s*\n(?=.*[a-z])\d+\s.*\s\d+\s+\d+\s"
    )


def voxels(source: Source, options: Options) -> bool:
    return any(has_line(source, word, r"([ \t,;]++-?\d++){3}") for word in ("voxel", "rev_voxel"))


def esri(source: Source, options: Options) -> bool:
    """Any two of these keys are enough, so that a damaged header is not taken for prose."""
    keys = "ncols", "nrows", "xllcorner", "xllcenter"
    is_grass = all(has_line(source, key, r"[ \t]*+:\s*+[-+.\d]") for key in ("north", "cols"))
    return is_grass or sum(has_line(source, key, r"[ \t,;]++[-+.\d]") for key in keys) > 1


def ldtk(source: Source, options: Options) -> bool:
    head = source.head
    return "{" in head and ('"LDtk Project JSON"' in head or '"layerInstances"' in source.text)


def tiled(source: Source, options: Options) -> bool:
    head = source.head
    if "<" in head and re.search(r"<\?xml|<!DOCTYPE|<map\s*>|<(map|tileset)\s+\w+\s*=", head):
        return True
    text = source.text
    if "{" not in head:
        return False
    is_map = '"layers"' in text and ('"tilewidth"' in text or '"tilelayer"' in text)
    return is_map or '"tilecount"' in text


def ros(source: Source, options: Options) -> bool:
    head = source.head
    is_yaml = source.name.lower().removesuffix(".gz").endswith((".yaml", ".yml"))
    if "image" in head and re.search(r"""(?m)(^|[{,])[ \t]*["']?image["']?[ \t]*:""", head):
        return "_thresh" in head or "resolution:" in head or is_yaml
    return is_yaml and ":" in head and "[[" not in head


def lists(source: Source, options: Options) -> bool:
    head = source.head
    if not any(bracket in head for bracket in "[{(") or set(options.symbols) & set("[]{}()"):
        return False
    return bool(re.search(_LIST, head))
