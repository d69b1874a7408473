"""The quick reader of equal rows agrees with the general one wherever it accepts a text."""

import random
import subprocess
import sys

from gridpath.formats.options import Options
from gridpath.formats.source import Source
from gridpath.formats.text import plain, rows


def facts(sheet):
    cells = [sheet.words(row) for row in sheet.cells]
    header = sheet.k, sheet.k_is_implied, sheet.has_header
    return cells, header, sheet.format, sheet.is_packed, list(sheet.lines), sheet.notes


def test_both_readers_agree():
    rng, quick = random.Random(0), 0
    for _ in range(4000):
        height, width = rng.choice([1, 2, 3, 4, 10, 11]), rng.choice([1, 2, 3, 4, 5, 10, 11])
        symbols = rng.choice(["01", "01", "1", "#.", "#.SEG", "SEG", "#"])
        separator = rng.choice(["", "", " ", ",", ";", "\t"])
        lines = [separator.join(rng.choices(symbols, k=width)) for _ in range(height)]
        header = rng.choice(["", "{}\n", "{} {}\n", "{} {} 1\n", "{}\t{}\t07 \n", "{1} {0}\n"])
        body = rng.choice(["\n", " \n"]).join([*lines, ""])
        source = Source(header.format(height, width) + body[:-1] + "\n" * rng.randrange(3))
        options = Options(frame=rng.choice([None, "skip", "keep"]))
        if sheet := plain.read_equal_rows(source.text):
            quick += 1
            assert facts(sheet) == facts(rows.read(source, options)), source.text
    assert quick > 1000


def test_a_usual_map_does_not_import_the_general_reader():
    code = r"import gridpath, sys; gridpath.parse('2 2 1\n01\n00'); print(*sys.modules)"
    assert "text.rows" not in subprocess.check_output([sys.executable, "-c", code], text=True)
