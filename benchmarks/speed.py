"""Every command and its function, from small to large, with peak memory; and the peers.

    python benchmarks/speed.py DATA [commands|scaling|long|network|peers]...

No setting was chosen on these proteins. The largest is seven copies of the one before it.
"""

import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from timing import command, packed, timed
from torch.utils.flop_counter import FlopCounterMode

import lissom
from lissom.networks.denoiser import Denoiser
from lissom.networks.layout import Layout
from lissom.networks.model_file import SHIPPED, load_model
from lissom.structure.writing import write_structure

FILES = {20: "1l2y.pdb.gz", 214: "adk_open.pdb", 1489: "3o21.pdb.gz"}
FRAMES = {20: 250, 214: 250, 1489: 24, 10423: 10}
LONG = {214: 10_000, 1489: 1000}


def as_command(name, *inputs, out, **options):
    """The seconds and the peak gigabytes of one task."""
    flags = []
    for key, value in options.items():
        flag = f"-{key}" if len(key) == 1 else f"--{key}"
        flags += [f"--no-{key}"] if value is False else [flag, value]
    seconds, peak, status = command(name, *inputs, *flags, "-o", out)
    if status:
        sys.exit(f"{name} failed")
    return seconds, peak


def compare(label, name, *inputs, out, **options):
    """Run one task both ways, and print its row."""
    seconds, peak = as_command(name, *inputs, out=out / "command" / label, **options)
    inside = timed(lambda: getattr(lissom, name)(*inputs, out=out / label, **options))[1]
    pages = [file.stat().st_size / 1e6 for file in (out / label).rglob("report.html")]
    print(
        f"| {label} | {seconds:.1f} | {peak:.2f} | {inside:.2f} | "
        f"{''.join(f'{size:.1f}' for size in pages)} |",
        flush=True,
    )
    return next((out / label).iterdir())


def read_proteins(data):
    proteins = {
        size: lissom.read(data / "structures" / name, model=1) for size, name in FILES.items()
    }
    proteins[10423] = packed(replace(proteins[1489], disulfides=proteins[1489].disulfides[:0]), 7)
    return proteins


def commands(data):
    proteins = read_proteins(data)
    lissom.sample(lissom.EXAMPLE, 2)
    print(f"--help takes {command('--help')[0]:.2f} s")
    print("| | Command, s | Peak GB | Python, s | Report, MB |")
    with tempfile.TemporaryDirectory() as scratch:
        for size, protein in proteins.items():
            (out := Path(scratch, str(size))).mkdir()
            file, n = write_structure(protein, out / "start"), FRAMES[size]
            tag, few = f"{size:,} residues", min(20, n)
            run = compare(f"sample, {n} frames of {tag}", "sample", file, n=n, out=out)
            traces = compare(f"the same, C-alphas, {tag}", "sample", file, n=n, atoms="ca", out=out)
            states = compare(f"predict, {few} of {tag}", "predict", file, n=few, out=out)
            if size < 10_000:
                end = write_structure(
                    (found := lissom.Ensemble.load(states)).protein.at(found.xyz[-1]), out / "end"
                )
                compare(f"path, 50 frames of {tag}", "path", file, end, out=out)
            for name in ("evaluate", "cluster") if size > 20 else ():
                compare(f"{name}, that sample of {tag}", name, run, out=out)
            if size == 214:
                compare(f"sample with no report, {tag}", "sample", file, n=n, report=False, out=out)
                compare(f"sample, 10 frames of {tag}", "sample", file, n=10, out=out)
                compare(f"report, that sample of {tag}", "report", run, out=out)
                compare(f"generate, 10 of {tag}", "generate", length=size, out=out)
            if size in (214, 1489):
                compare(f"rebuild, those C-alphas of {tag}", "rebuild", traces, out=out)
            if size == 20:
                compare(
                    f"sample, 10,000 C-alpha frames of {tag}",
                    "sample",
                    file,
                    n=10_000,
                    atoms="ca",
                    out=out,
                )
                compare(f"relax, 20 frames of {tag}", "relax", states, out=out)
                quick = {"time": 4, "equilibration": 1, "interval": 1, "solvent": "implicit"}
                compare(f"md, 5 ps of {tag}", "md", file, **quick, out=out)


def scaling(data):
    """Each command's usual job, and that with ten times the residues, or the frames."""
    opened, closed = (lissom.read(data / "structures" / f"adk_{s}.pdb") for s in ("open", "closed"))
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        for copies, more in ((1, 1), (10, 1), (1, 10)):
            (out := Path(scratch, f"{copies}_{more}")).mkdir()
            for name, cost in jobs(opened, closed.superposed(opened.ca), copies, more, out):
                print(copies, more, name, *cost, file=sys.stderr, flush=True)
                found.setdefault(name, []).append(cost)
    print("| | Usual, s | GB | 10 times the residues: time | memory | The frames: time | memory |")
    for name, (usual, *larger) in found.items():
        ratios = (
            f"{value / base:.1f}" for one in larger for value, base in zip(one, usual, strict=True)
        )
        print(f"| `{name}` | {usual[0]:.1f} | {usual[1]:.2f} | {' | '.join(ratios)} |")


def jobs(opened, closed, copies, more, out):
    """The cost of each command on ``copies`` of a protein, with ``more`` times the frames."""

    def run(name, *inputs, into=None, **options):
        return name, as_command(name, *inputs, out=out / (into or name), **options)

    start = packed(opened, copies)
    change, offsets = (
        np.tile(closed.ca - opened.ca, (copies, 1)),
        np.tile(closed.offsets, (copies, 1, 1)),
    )
    end = write_structure(replace(start, ca=start.ca + change, offsets=offsets), out / "end")
    small = write_structure(packed(opened.trace.take(np.arange(20)), copies), out / "small")
    file = write_structure(start, out / "start")
    yield run("sample", file, n=250 * more)
    yield run("predict", file, n=20 * more)
    yield run("path", file, end, frames=50 * more)
    for name in ("evaluate", "cluster", "report"):
        yield run(name, out / "sample" / "start")
    run("sample", file, into="traces", n=25 * more, atoms="ca")
    yield run("rebuild", out / "traces" / "start")
    yield run("generate", length=200 * copies, n=10 * more)
    run("sample", small, into="few", n=5 * more)
    yield run("relax", out / "few" / "small")
    for solvent, picoseconds in (("explicit", 0.4), ("implicit", 2)):
        quick = {"equilibration": 0, "interval": picoseconds / 2, "membrane": False}
        cost = run("md", small, into=solvent, solvent=solvent, time=picoseconds * more, **quick)[1]
        yield f"md --solvent {solvent}", cost


def long(data):
    """Many C-alpha frames of the usual and the large protein, and what reads them."""
    proteins = read_proteins(data)
    with tempfile.TemporaryDirectory() as scratch:
        for size, n in LONG.items():
            file, out = write_structure(proteins[size], Path(scratch, str(size))), Path(scratch)
            costs = [as_command("sample", file, n=n, atoms="ca", out=out)]
            costs += [
                as_command(name, out / str(size), out=out) for name in ("evaluate", "cluster")
            ]
            cells = (f"{seconds:.1f} s, {peak:.2f} GB" for seconds, peak in costs)
            print(f"| {n:,} frames of {size:,} residues | {' | '.join(cells)} |", flush=True)


def network(data):
    """On one core: the denoiser's matrix products, as a share of its time and of the peak."""
    torch.set_num_threads(1)
    protein, model = lissom.read(data / "structures" / FILES[214]), load_model(Denoiser, SHIPPED)
    inputs = (
        torch.tensor(protein.ca) + torch.randn(9, 214, 3),
        torch.ones(9),
        torch.tensor(protein.types),
        Layout(protein.links),
    )
    square = torch.randn(1500, 1500)
    with torch.inference_mode():
        peak = 2 * 1500**3 / min(timed(lambda: square @ square)[1] for _ in range(5))
        step = partial(model.estimates, *inputs, model.estimates(*inputs, rough=True)[0])
        with FlopCounterMode(display=False) as counter:
            step()
        call = min(timed(step)[1] for _ in range(10))
        with torch.profiler.profile() as profile:
            step()
    times = {event.key: event.self_cpu_time_total for event in profile.key_averages()}
    products = sum(value for key, value in times.items() if "mm" in key) / sum(times.values())
    began = time.perf_counter()
    steps = lissom.sample(protein, 450, preset="sens", atoms="ca").record["settings"]["steps"]
    share = 50 * steps * call / (time.perf_counter() - began)
    print(
        f"peak {peak / 1e9:.0f} GFLOP/s; "
        f"the network runs at {counter.get_total_flops() / call / peak:.0%} of it"
    )
    print(f"matrix products are {products:.0%} of the network, and that is {share:.0%} of `sens`")


def peers(data):
    import against_anm
    import atoms
    import measures
    import paths

    opened, closed = (data / "structures" / f"adk_{state}.pdb" for state in ("open", "closed"))
    paths.timed(opened, closed)
    atoms.peers(data / "structures" / "1aki.pdb")
    measures.main(opened)
    against_anm.main(data / "ensembles")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (commands, scaling, long, network, peers)}
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
