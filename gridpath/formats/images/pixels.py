"""Decode an image with Pillow, within gridpath's size limit rather than Pillow's."""

import io
import re
import struct
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from gridpath.errors import GridError, quote
from gridpath.formats.choice import choose
from gridpath.formats.options import Options
from gridpath.formats.quiet import quiet
from gridpath.model.arrays import MAX_CELLS, check_size, size_text
from gridpath.model.info import Choice

# EPS runs Ghostscript, and IPTC may wrap an EPS. The rest need a decoder from outside Pillow.
_NEVER = {"EPS", "IPTC", "WMF", "BUFR", "GRIB", "HDF5", "MPEG"}
_WITH_FRAMES = {"GIF", "PNG", "TIFF", "WEBP"}
_ALWAYS_PLAUSIBLE = 1 << 24  # A file of any size may claim this many pixels.
_MOST_PIXELS_A_BYTE = 1 << 14  # This is twice what a blank 1-bit PNG reaches.
_LEAST_BYTES_A_PIXEL = 5  # Making a Grid takes at least this much memory.
_PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
_ORIENTATION, _BITS_PER_SAMPLE, _PHOTOMETRIC = 274, 258, 262  # These are EXIF and TIFF tags.


class Pixels(NamedTuple):
    channels: NDArray[Any]
    """Rows, columns, and one grey or three colour channels, each from 0 to `white`."""
    white: float = 255
    alpha: NDArray[np.uint8] | None = None
    choice: Choice = Choice(())  # This says which of the file's frames was read.


def decode(data: bytes, options: Options, notes: list[str], upright: bool = False) -> Pixels:
    """Return the image as it is stored or, if `upright`, turned as a viewer shows it."""
    try:
        with quiet(), _opened(data) as image:
            choice = Choice(())
            if image.format in _WITH_FRAMES and (count := getattr(image, "n_frames", 1)) > 1:
                choice = choose([""] * count, options.layer, "frame")
                image.seek(choice.at)
            return _pixels(image, data, options, notes, upright)._replace(choice=choice)
    except GridError:
        raise
    except UnidentifiedImageError:
        fault = "this is a damaged image, or a binary file of no kind that holds a map"
    except Image.DecompressionBombError:
        fault = "the image is past the limit on its number of pixels"
    except MemoryError:
        fault = "there is not enough memory for this image"
    except Exception as error:  # Pillow's decoders can raise almost anything.
        fault = f"the image cannot be read: {quote(str(error), 100)}"
    raise GridError(fault)


def _opened(data: bytes) -> ImageFile.ImageFile:
    """Read the header. Pillow's own size limit is lower than ours, so it is raised meanwhile."""
    limit = Image.MAX_IMAGE_PIXELS
    Image.MAX_IMAGE_PIXELS = MAX_CELLS // 2  # Pillow refuses twice this many.
    try:
        image = Image.open(io.BytesIO(data))
    finally:
        Image.MAX_IMAGE_PIXELS = limit
    if image.format in _NEVER:
        raise UnidentifiedImageError
    return image


def _pixels(
    image: ImageFile.ImageFile, data: bytes, options: Options, notes: list[str], upright: bool
) -> Pixels:
    _check_promise((image.height, image.width), len(data))
    if image.format == "PPM" and data[:2] in (b"P2", b"P3", b"P5", b"P6"):
        return _netpbm(image, data)
    if image.format == "PNG" and not image.tell():
        _check_png_rows(image, data)
        _scale_png_key(image, depth=data[24])
    image.load()
    try:
        if upright and image.getexif().get(_ORIENTATION) in range(2, 9):
            notes.append("turned the image as its EXIF orientation says")
            ImageOps.exif_transpose(image, in_place=True)
    except Exception:  # Reading the tags can fail, and so can writing them back after the turn.
        notes.append("skipped the image's EXIF data, which is damaged")
    is_deep = image.mode == "F" or image.mode.startswith("I")
    return _deep_grey(image, options) if is_deep else _eight_bit(image)


def _check_promise(shape: tuple[int, int], file_size: int) -> None:
    check_size(shape)
    count = shape[0] * shape[1]
    if count > max(_ALWAYS_PLAUSIBLE, file_size * _MOST_PIXELS_A_BYTE):
        raise GridError(f"{file_size} bytes are too few for an image of {size_text(shape)}")
    # If memory is short, this fails before a slow decode. Untouched pages cost nothing.
    np.empty(count * _LEAST_BYTES_A_PIXEL, np.uint8)


def _eight_bit(image: Image.Image) -> Pixels:
    if image.has_transparency_data:
        rgba = np.asarray(image.convert("RGBA"))
        return Pixels(rgba[..., :3], alpha=rgba[..., 3] if rgba[..., 3].min() < 255 else None)
    plain = np.asarray(image.convert("L" if image.mode in ("1", "L") else "RGB"))
    return Pixels(np.atleast_3d(plain))


def _deep_grey(image: Image.Image, options: Options) -> Pixels:
    """Read grey levels of more than 8 bits, which Pillow's `convert` would clip at 255."""
    grey, tags = np.asarray(image), getattr(image, "tag_v2", {})
    white: float
    if image.mode.startswith("I;16") or image.format == "PNG":
        white = 4095 if tags.get(_BITS_PER_SAMPLE) == (12,) else 65535
    else:
        if not (np.isfinite(grey).all() and grey.min() >= 0):
            raise GridError("the image holds negative or non-finite levels; save it as .npy")
        white = max(1, grey.max().item())
        if white not in (1, 255, 65535) and not (options.wall or options.values):
            raise GridError(
                f"the image has levels up to {white:g}, and does not say which is white; "
                "read them as numbers with --values or --wall"
            )
    key = image.info.get("transparency")
    alpha = None if key is None else (grey != key) * np.uint8(255)
    if tags.get(_PHOTOMETRIC) == 0:  # This TIFF stores white as zero.
        grey = white - grey
    return Pixels(grey[..., None], white, alpha)


def _netpbm(image: ImageFile.ImageFile, data: bytes) -> Pixels:
    """Read a PGM or PPM file's own levels. Pillow would slowly rescale them to 8 or 16 bits."""
    _, _, offset, arguments = image.tile[0]
    stretched = 65535 if image.mode == "I" else 255
    white = int(arguments[-1]) if isinstance(arguments, tuple) else stretched
    shape = image.height, image.width, len(image.getbands())
    count, dtype = shape[0] * shape[1] * shape[2], np.dtype(">u2" if white > 255 else "u1")
    levels: NDArray[Any]
    if data[:2] in (b"P2", b"P3"):
        text = re.sub(rb"#[^\r\n]*", b"", data[offset:]).removesuffix(b"\x1a")
        if stray := re.search(rb"[^0-9\s]", text):
            raise GridError(f"the image holds {quote(stray[0].decode('latin-1'))} among its levels")
        levels = np.fromstring(text.strip(), np.int64, sep=" ")
    else:
        if data[offset - 1 : offset + 1] == b"\r\n" and len(data) - offset > count * dtype.itemsize:
            offset += 1  # The header was written on Windows, and ends in two bytes.
        levels = np.frombuffer(
            data, dtype, min(count, (len(data) - offset) // dtype.itemsize), offset
        )
        if data[offset + levels.nbytes :].strip(b" \t\r\n\0\x1a")[:1] not in (b"", b"P", b"#"):
            raise GridError(f"the image holds more than the {size_text(shape[:2])} of its header")
    if levels.size != count:
        raise GridError(f"an image of {size_text(shape[:2])} has {count} levels, not {levels.size}")
    if levels.max() > white:
        raise GridError(f"the image holds the level {levels.max():g}, but its white is {white}")
    return Pixels(levels.astype(dtype.newbyteorder("="), copy=False).reshape(shape), white)


def _check_png_rows(image: Image.Image, data: bytes) -> None:
    """Refuse a PNG whose data has too few rows, since Pillow silently leaves the rest black."""
    pieces, at = [], 8
    while at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"IDAT":
            pieces.append(data[at + 8 : at + 8 + length])
        at += length + 12
    row_bits = image.width * data[24] * _PNG_CHANNELS[data[25]]
    needed = image.height * (1 + (row_bits + 7) // 8)  # Interlacing only adds to this.
    if len(zlib.decompressobj().decompress(b"".join(pieces), needed + 1)) < needed:
        raise GridError("the PNG image is cut short")


def _scale_png_key(image: Image.Image, depth: int) -> None:
    """Scale the transparent colour to 8 bits, since Pillow scales only the pixels."""
    key = image.info.get("transparency")
    if key is not None and image.mode == "L" and key < 1 << depth:
        image.info["transparency"] = key * 255 // ((1 << depth) - 1)
    elif key is not None and image.mode == "RGB" and depth == 16:
        image.info["transparency"] = tuple(level >> 8 for level in key)
