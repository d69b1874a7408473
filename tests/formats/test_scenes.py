"""Files of every format that are easy to misread, with their answers."""

import csv
from pathlib import Path

import pytest

SCENES = Path(__file__).parent / "inputs" / "scenes"
ROWS = list(csv.DictReader((SCENES / "EXPECTED.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['file']} {row['options']}")
def test_each_scene_gives_what_is_expected(row, command, monkeypatch):
    if row["file"].endswith(".tif"):
        pytest.importorskip("rasterio")
    monkeypatch.chdir(SCENES)
    arguments = "solve", row["file"], *row["options"].split()
    kind, expected = row["expect"].split()
    if kind == "refuse":
        status, out, err = command(*arguments)
        assert (status, out) == (2, "")
        assert expected in err.splitlines()[-1].removeprefix(f"gridpath: {row['file']}")
    else:
        least, _, most = expected.partition("..")
        assert int(least) <= float(command(*arguments)[1]) <= int(most or least)
