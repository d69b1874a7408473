import csv
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run_batch(*arguments):
    line = [sys.executable, "scripts/batch.py", *arguments]
    done = subprocess.run(line, cwd=ROOT, capture_output=True, text=True)
    assert done.stderr == ""
    rows = csv.DictReader(done.stdout.splitlines())
    return done.returncode, {Path(row["map"]).name: row for row in rows}


def test_batch_solves_the_examples():
    status, rows = run_batch("examples")
    lengths = {name: row["length"] for name, row in rows.items()}
    assert (status, lengths) == (
        0,
        {
            "blocked.txt": "-1",
            "corridors.txt": "15",
            "floor.yaml": "-1",
            "office.yaml": "-1",
            "one-wall.txt": "15",
        },
    )


def test_batch_goes_on_past_a_bad_map(save, tmp_path):
    save("00\n0\n00", "a.txt")
    save("010", "b.txt")
    status, rows = run_batch(tmp_path, "--k", "1")
    assert (status, rows["b.txt"]["length"]) == (1, "3")
    assert "line 2" in rows["a.txt"]["error"]


def test_batch_takes_lists_and_ranges_of_k(save, tmp_path):
    save("0110")
    line = [sys.executable, ROOT / "scripts" / "batch.py", tmp_path, "--k"]
    rows = csv.DictReader(subprocess.check_output([*line, "1..2,5"], text=True).splitlines())
    assert [(row["k"], row["length"]) for row in rows] == [("1", "-1"), ("2", "4"), ("5", "4")]
    done = subprocess.run([*line, "3..1"], capture_output=True, text=True)
    assert (done.returncode, "'3..1'" in done.stderr) == (2, True)
