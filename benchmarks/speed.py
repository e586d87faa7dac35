"""Every command and its function, from small to large, with peak memory; and the peers.

    python benchmarks/speed.py DATA [commands|network|peers]...

No setting was chosen on these proteins. The largest is seven copies of the one before it.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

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


def compare(label, name, *inputs, out, **options):
    """Run one task both ways, and print its row."""
    flags = []
    for key, value in options.items():
        flag = f"-{key}" if len(key) == 1 else f"--{key}"
        flags += [f"--no-{key}"] if value is False else [flag, value]
    seconds, peak, status = command(name, *inputs, *flags, "-o", out / "command" / label)
    if status:
        sys.exit(f"{label} failed")
    inside = timed(lambda: getattr(lissom, name)(*inputs, out=out / label, **options))[1]
    pages = [file.stat().st_size / 1e6 for file in (out / label).rglob("report.html")]
    print(
        f"| {label} | {seconds:.1f} | {peak:.2f} | {inside:.2f} | "
        f"{''.join(f'{size:.1f}' for size in pages)} |",
        flush=True,
    )
    return next((out / label).iterdir())


def commands(data):
    proteins = {
        size: lissom.read(data / "structures" / name, model=1) for size, name in FILES.items()
    }
    proteins[10423] = packed(replace(proteins[1489], disulfides=proteins[1489].disulfides[:0]), 7)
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
        with FlopCounterMode(display=False) as counter:
            model(*inputs)
        call = min(timed(lambda: model(*inputs))[1] for _ in range(10))
        with torch.profiler.profile() as profile:
            model(*inputs)
    times = {event.key: event.self_cpu_time_total for event in profile.key_averages()}
    products = sum(value for key, value in times.items() if "mm" in key) / sum(times.values())
    began = time.perf_counter()
    lissom.sample(protein, 90, preset="sens", atoms="ca")
    share = 40 * call / (time.perf_counter() - began)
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
    for part in sys.argv[2:] or ("commands", "network", "peers"):
        {"commands": commands, "network": network, "peers": peers}[part](Path(sys.argv[1]))
