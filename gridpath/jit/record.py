"""Named fields that Python and a kernel share: the one argument of every kernel."""

import ctypes
import inspect
from array import array
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Protocol, Self, get_args

from numpy.typing import NDArray

Vector = NDArray[Any]  # see `vectors.py`
Constant = Annotated[int, "constant"]  # an integer that is fixed when the kernel is compiled
Kept = Annotated[int, "kept"]  # an integer that describes the buffers, and so outlasts `restart`

_ITEMS = {
    ("B", 1): "uint8",
    ("H", 2): "uint16",
    ("I", 4): "uint32",
    ("L", 4): "uint32",
    ("l", 8): "int64",
    ("q", 8): "int64",
    ("f", 4): "float32",
    ("d", 8): "float64",
}
_NOT_FIELDS = "fields", "_cleared"
_first_byte = ctypes.c_char.from_buffer

Kind = tuple[str, str, int]  # what a field holds, the type of its items, and a count or a value
Snapshot = list[tuple[slice, bytes]]  # the bytes of a record's plain `int` fields
Layout = tuple[tuple[str, Kind], ...]


class Buffer(Protocol):
    """A flat array inside a kernel. Every item reads as a signed 64-bit integer."""

    @property
    def itemsize(self) -> int: ...

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> int: ...

    def __setitem__(self, index: int, value: int, /) -> None: ...


class FloatBuffer(Protocol):
    """A flat array of float32 or float64 that a kernel reads. Every item reads as a float64."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> float: ...


class _Field:
    """Any field but an integer. It takes two words, for an address and a length."""

    def __init__(self, name: str, annotation: object) -> None:
        self.name, self.annotation = name, annotation
        parts = get_args(annotation)
        self._may_be_none = int("None" in str(annotation))
        # A kernel is typed as if a None were the buffer that the field usually holds.
        self._usual_item = "float64" if FloatBuffer in parts else "uint8"
        if parts and parts[-1] in _ITEMS.values():
            self._usual_item = parts[-1]

    def __set__(self, record: Any, value: Any) -> None:
        # With no `__get__`, reading goes straight to the instance's dictionary.
        kind, view = self._describe(value)
        if record.kinds.setdefault(self.name, kind) != kind:
            raise TypeError(f"{self.name} is {record.kinds[self.name]}, not {kind}")
        if view is not None:
            address = ctypes.addressof(_first_byte(view)) if len(view) else 0
            setattr(record, f"_{self.name}", (address, len(view)))
        vars(record)[f"_{self.name}_memory"] = view
        # A memoryview yields Python integers; NumPy's scalars would overflow at their own width.
        vars(record)[self.name] = view if kind[0] == "buffer" else value

    def _describe(self, value: Any) -> tuple[Kind, memoryview | None]:
        if self.annotation is Constant:
            return ("constant", "int64", int(value)), None
        if value is None:
            return ("none", self._usual_item, 1), None
        if type(value) is tuple:
            return ("tuple", "int64", len(value)), memoryview(array("q", value))
        view = memoryview(value)
        item = _ITEMS.get((view.format, view.itemsize))
        if item is None or view.ndim != 1:
            raise TypeError(f"a kernel cannot take a {view.ndim}-D buffer of {view.format!r}")
        is_vector = self.annotation is Vector
        return ("vector", item, len(view)) if is_vector else (
            "buffer",
            item,
            self._may_be_none,
        ), view


class _RecordClass(type(ctypes.Structure)):  # type: ignore[misc]
    """Lays out a class's annotations as a C struct of 64-bit words."""

    def __init__(cls, *arguments: Any) -> None:
        super().__init__(*arguments)
        fields = {n: a for n, a in inspect.get_annotations(cls).items() if n not in _NOT_FIELDS}
        integers = {name for name, annotation in fields.items() if annotation in (int, Kept)}
        # Plain integers go last, so that `restart` can clear them together.
        names = sorted(fields, key=lambda name: fields[name] is int)
        known = {name: ("int", "int64", 0) if name in integers else None for name in names}
        if twice := known.keys() & getattr(cls, "fields", {}):
            raise TypeError(f"{cls.__name__} declares {min(twice)} again")
        cls.fields = getattr(cls, "fields", {}) | known
        word = ctypes.c_int64
        cls._fields_ = [(n, word) if n in integers else (f"_{n}", word * 2) for n in names]
        for name in fields.keys() - integers:
            setattr(cls, name, _Field(name, fields[name]))
        zeros, end = bytes(8 * [*fields.values()].count(int)), ctypes.sizeof(cls)
        cleared = [(slice(end - len(zeros), end), zeros)] if zeros else []
        cls._cleared = getattr(cls, "_cleared", []) + cleared


if TYPE_CHECKING:

    class _Struct: ...

else:

    class _Struct(ctypes.Structure, metaclass=_RecordClass): ...


class Record(_Struct):
    """Subclass this and annotate its fields. Integers start at 0; the rest must be given.

    A kernel may assign only to integers. A `Buffer` is given as any flat, writable array,
    and between runs may be swapped for another of the same item. A kernel is compiled once for each
    mix of its buffers' items, its `Constant`s, its tuples' and `Vector`s' lengths, and its Nones.
    A buffer that may be None is taken to hold bytes, unless it is `Annotated` with another item.
    """

    fields: ClassVar[dict[str, Kind | None]]  # None where the kind depends on the value
    _cleared: ClassVar[Snapshot]

    def __init__(self, **fields: Any) -> None:
        self.kinds: dict[str, Kind] = {}
        # This view goes by the address, or the record would refer to itself and never be freed.
        memory = ctypes.c_char * ctypes.sizeof(self)  # type: ignore[arg-type]
        self._bytes = memoryview(memory.from_address(ctypes.addressof(self))).cast("B")  # type: ignore[arg-type]
        self.update(**fields)

    def restart(self, snapshot: Snapshot | None = None) -> None:
        """Set every plain `int` field back to 0, or to what it was at a `snapshot`."""
        memory = self._bytes
        for place, content in snapshot or self._cleared:
            memory[place] = content

    def snapshot(self) -> Snapshot:
        return [(place, self._bytes[place].tobytes()) for place, _ in self._cleared]

    def update(self, **fields: Any) -> Self:
        """Set several fields."""
        for name, value in fields.items():
            if name not in self.fields:
                raise AttributeError(f"{type(self).__name__} has no field {name}")
            setattr(self, name, value)
        return self

    def layout(self) -> Layout:
        """Each field's name and kind, in the order of their words."""
        return tuple((name, kind or self.kinds[name]) for name, kind in self.fields.items())
