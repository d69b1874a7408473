"""One batch, from checking its options to the last row. The function and the command share it."""

import contextlib
import hashlib
import itertools
import json
import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from typing import Any

from gridpath import formats
from gridpath.batching import results_table, workers
from gridpath.batching.finding import find_maps, is_ours
from gridpath.batching.gallery import Gallery
from gridpath.batching.journal import SUFFIX, digest_of
from gridpath.batching.output import Found, Output, files_of
from gridpath.batching.work import Outcome, Task, gather, read_map
from gridpath.errors import GridError, naming, quote
from gridpath.formats.costs import Costs
from gridpath.formats.guard import check_outputs, identity
from gridpath.formats.options import Options, Reading, check
from gridpath.model import arrays
from gridpath.model.options import checked_options
from gridpath.model.surface import checked_surface
from gridpath.model.values import flag, whole_number

MOST_BUDGETS = 100_000


def make_task(
    k: Any,
    reading: Reading,
    query: dict[str, Any],
    costs: Any,
    world: Any,
    routes: Sequence[str] = (),
) -> Task:
    """Check a batch's options, so that one that would fail on every map is refused at once."""
    given = k if isinstance(k, Iterable) and not isinstance(k, str) else [k]
    budgets = (
        [whole_number(each, "k") for each in itertools.islice(given, MOST_BUDGETS + 1)]
        if k is not None
        else []
    )
    if k is not None and not (0 < len(budgets) <= MOST_BUDGETS and min(budgets) >= 0):
        raise GridError(f"k must be 1 to {MOST_BUDGETS} whole numbers, each 0 or more")
    options = check(reading, flag(world, "world"))
    if (options.format or "contest") not in formats.FORMATS:
        choices = ", ".join(formats.FORMATS)
        raise GridError(f"there is no format {quote(options.format)}; choose {choices}")
    if costs is not None:
        costs = costs if isinstance(costs, Costs) else Costs(costs)
        costs = costs._replace(values=arrays.costs(arrays.numbers(costs.values, "costs")))
    return Task(
        tuple(dict.fromkeys(budgets)) or (None,),
        options,
        _normal(query, options),
        costs,
        tuple(routes),
    )


def _normal(query: dict[str, Any], reading: Options) -> dict[str, Any]:
    """Check and normalise a query's options, and drop the defaults, so `resume` can compare."""

    def checked_for(*shape: int) -> Any:
        surface = checked_surface(shape, reading.hex, reading.wrap, False, False)
        return checked_options(surface, query)

    try:  # The maps are not known yet, so the options may suit either 3-D or 2-D.
        options = checked_for(1, 1, 1)
    except GridError:
        options = checked_for(1, 1)
    given = {name: query[name] for name in ("solver", "moves", "corners") if name in query}
    return given | {name: getattr(options, name) for name in sorted(options.features)}


class Run:
    """A batch over the maps found at construction. Within `writing`, its rows go to a table."""

    def __init__(
        self,
        task: Task,
        paths: Sequence[str],
        out: str | None,
        images: str | None,
        costs: str | None,
        streams: Sequence[int] = (),
    ) -> None:
        """The `costs` file, and the files behind the descriptors in `streams`, are never maps."""
        self.task, self._out = task, out
        self._output: Output | None = None
        self._gallery = None if images is None else Gallery(images, task.budgets)
        self.resumed = self.failures = self.pathless = self.undrawn = self.dropped = 0

        outputs, inputs = list(files_of(out) if out else ()), [costs] if costs else []
        ours = [*filter(is_ours, outputs), *inputs]
        self.names, others = find_maps(paths, {*map(identity, ours), *map(identity, streams)})
        self.passed_over = len(others)
        if self._gallery:
            outputs += self._gallery.files(self.names)
            options = json.dumps(self._options(False) | {"k": None}, sort_keys=True)
            self.task = task._replace(stamp=digest_of(options.encode()))
        if outputs:
            theirs = [file for file in others if os.path.isfile(file) and not is_ours(file)]
            check_outputs(outputs, theirs, [*self.names, *inputs])
        if self._gallery:
            self._gallery.create()

    @contextlib.contextmanager
    def writing(self, is_json: bool, resume: bool, force: bool) -> Iterator[None]:
        out = self._out
        assert out is not None
        has_rows = os.path.exists(out) and os.path.getsize(out) > 0
        if resume and force:
            raise GridError("--resume keeps the output and --force replaces it; give one")
        if not os.path.isdir(folder := os.path.dirname(out) or os.curdir):
            raise GridError(f"{out}: there is no folder {folder}")
        if os.path.exists(out) and not os.path.isfile(out):
            raise GridError(f"{out} is not an ordinary file")
        if os.path.exists(out) and not (resume or force):
            raise GridError(f"{out} exists; give --resume to finish it, or --force to replace it")
        if resume and has_rows and not os.path.exists(out + SUFFIX):
            raise GridError(f"{out} cannot be resumed without {out}{SUFFIX}; --force starts again")
        try:
            str(max(k or 0 for k in self.task.budgets))
        except ValueError:
            raise GridError("k has more digits than Python will write to a file") from None
        table, rows_per_map = (
            results_table.Table(self.task.columns, is_json),
            len(self.task.budgets),
        )
        with (
            naming(out),
            contextlib.closing(Output(out, table, self.names, rows_per_map)) as output,
        ):
            if resume and has_rows:
                output.resume(self._options(is_json), self._has_its_pictures)
            else:
                output.begin(self._options(is_json))
            self._output, self.resumed, self.dropped = output, len(output.kept), output.dropped
            for found in output.found.values():
                self._count(found)
            try:
                yield
            except workers.WorkersError as error:
                kept = f"the finished rows are in {out}, and --resume goes on from there"
                raise GridError(f"{error}; {kept}") from error.__cause__
            output.finish()

    def outcomes(self, jobs: int, executor: Executor | None) -> Generator[Outcome, None, None]:
        """Solve the maps that are still to do, and write each before it is yielded."""
        kept = self._output.kept if self._output else {}
        waiting = [name for name in self.names if name not in kept]
        with contextlib.closing(workers.in_order(self.task, waiting, jobs, executor)) as outcomes:
            for outcome in outcomes:
                if self._gallery:  # Save these first, so that a crash leaves no row without one.
                    self._gallery.save(outcome.name, outcome.pictures)
                    self.undrawn += not outcome.failed and None in outcome.pictures
                if self._output:
                    self._output.write(outcome)
                self._count([row["found"] for row in outcome.rows])
                yield outcome

    def _count(self, found: Found) -> None:
        self.failures += None in found
        self.pathless += set(found) == {False}

    def _has_its_pictures(self, name: str, fingerprint: str, found: Found) -> bool:
        """Whether a map that was solved earlier has a current picture for each drawable row."""
        if not self._gallery:
            return True
        drawn = self._gallery.has(name, f"{self.task.stamp}{fingerprint}")
        if all(is_drawn or row is None for is_drawn, row in zip(drawn, found, strict=False)):
            return True
        with contextlib.suppress(GridError, OSError, MemoryError):
            if len(read_map(self.task, name, gather(name)).shape) != 2:
                self.undrawn += 1
                return True
        return False

    def _options(self, is_json: bool) -> dict[str, Any]:
        """Return the options for the journal. It omits defaults, so old journals stay valid."""
        task, reading = self.task, self.task.reading
        options = {"k": task.budgets, "json": is_json} | dict.fromkeys(task.routes, True)
        options |= {name: _plain(value) for name, value in task.query.items() if value is not None}
        options |= {
            n: _plain(v) for n, v in reading._asdict().items() if v != reading._field_defaults[n]
        }
        if task.costs is not None:
            values = task.costs.values
            options["costs"] = [*values.shape, hashlib.sha256(values).hexdigest()[:20]]
        usual = {"solver": "auto"}
        return {name: value for name, value in options.items() if value != usual.get(name, False)}


def _plain(value: Any) -> Any:
    """Convert a value to text or nested lists of text, so that 8 and "8" compare equal."""
    is_list = isinstance(value, Iterable) and not isinstance(value, str)
    return list(map(_plain, value)) if is_list else str(value)
