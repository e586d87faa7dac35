"""Many inputs, many frames and many files: time, memory, and what survives a kill.

python benchmarks/batches.py thousand|workers|frames|report|dataset DATA
"""

import csv
import sys
import tempfile
from pathlib import Path

import numpy as np
from references import as_ensemble, as_protein
from timing import command, packed

import lissom
from lissom.structure.writing import write_structure
from lissom.training.chains import Shards


def write_inputs(data, folder, count, lengths):
    """Real chains of these ``lengths``, as C-alpha files."""
    chains = Shards(data / "chains").at(0)
    folder.mkdir()
    for number, place in enumerate(np.flatnonzero(np.isin(chains.lengths, lengths))[:count]):
        rows = slice(chains.starts[place], chains.starts[place] + chains.lengths[place])
        sequence = "".join("ACDEFGHIKLMNPQRSTVWYX"[kind] for kind in chains.types[rows])
        write_structure(as_protein(chains.ca[rows] / 100, sequence), folder / f"{number:04}")
    return folder


def thousand(data, scratch):
    """Every fiftieth file is cut off, and the command is killed after about 100."""
    inputs, out = write_inputs(data, scratch / "in", 1000, range(30, 80)), scratch / "out"
    for file in sorted(inputs.iterdir())[25::50]:
        file.write_bytes(file.read_bytes()[:200])
    line = "sample", inputs, "-n", 8, "-o", out
    first = command(*line, until=(out / "0100").exists)
    before = {file: file.stat().st_mtime_ns for file in out.glob("0*/samples.xtc")}
    second = command(*line)
    with (out / "summary.csv").open() as file:
        rows = list(csv.DictReader(file))
    whole = sum(
        len(lissom.Ensemble.load(out / row["folder"]).ca) == 8
        for row in rows
        if row["status"] != "failed"
    )
    redone = sum(file.stat().st_mtime_ns != stamp for file, stamp in before.items())
    print(f"killed after {len(before)} inputs, at {first[1]:.2f} GB")
    print(f"resumed in {second[0]:.0f} s, at {second[1]:.2f} GB, with status {second[2]}")
    print(
        f"{len(rows)} rows; {whole} whole; {redone} redone; {len(list(out.glob('.*')))} leftovers"
    )


def workers(data, scratch):
    """Default runs of 250 frames, with all atoms built."""
    inputs, seconds = write_inputs(data, scratch / "in", 16, range(100, 130)), []
    for count in (1, 2):
        seconds.append(
            command(
                "sample", inputs, "--atoms", "all", "-o", scratch / str(count), "--workers", count
            )[0]
        )
    print(f"16 inputs: {seconds[0]:.0f} s on one worker, {seconds[1]:.0f} s on two")
    print(f"{seconds[0] / seconds[1]:.2f} times as fast")


def frames(data, scratch):
    for n in (1000, 100_000):
        file, out = data / "structures" / "1l2y.pdb.gz", scratch / str(n)
        sampled = command("sample", file, "-n", n, "--atoms", "ca", "-o", out)
        measured = command("evaluate", out / "1l2y")
        size = (out / "1l2y" / "report.html").stat().st_size / 1e6
        print(
            f"{n:,} frames: sample {sampled[0]:.0f} s, {sampled[1]:.2f} GB; "
            f"evaluate {measured[0]:.0f} s, {measured[1]:.2f} GB; report {size:.1f} MB"
        )


def report(data, scratch):
    """The page of 3,000 residues, with more frames than it shows."""
    found = lissom.sample(packed(lissom.read(data / "structures" / "3o21.pdb.gz").trace, 2), 8)
    file = lissom.report(as_ensemble(found.protein, np.tile(found.ca, (25, 1, 1))), scratch)
    print(f"{len(found.protein):,} residues: {file.stat().st_size / 1e6:.1f} MB")


def dataset(data, scratch):
    for count in (300, 3000):
        (folder := scratch / f"in{count}").mkdir()
        for number in range(count):
            (folder / f"{number}.cif").symlink_to((data / "structures" / "1aki.cif").absolute())
        seconds, peak, _ = command("dataset", folder, "-o", scratch / str(count))
        print(f"{count:,} files: {seconds:.0f} s, {peak:.2f} GB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        jobs = {job.__name__: job for job in (thousand, workers, frames, report, dataset)}
        jobs[sys.argv[1]](Path(sys.argv[2]), Path(scratch))
