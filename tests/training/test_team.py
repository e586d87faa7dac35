import os
import socket
import subprocess
import sys

import torch
from builders import write_chains
from safetensors.torch import load_file

import lissom
from lissom.training import denoising

QUICK = (
    "import lissom.training.denoising as d, lissom.cli.main as m; d.VALIDATION_BATCHES = 1; "
    "m.main()"
)


def test_two_processes_under_torchrun_match_one(tmp_path, ubiquitin, monkeypatch):
    write_chains(tmp_path, ubiquitin.ca, ubiquitin.sequence)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
    ]
    work = [
        "--no-python",
        sys.executable,
        "-c",
        QUICK,
        "train",
        tmp_path,
        "-o",
        tmp_path / "two",
        "--steps",
        "3",
    ]
    loopback = {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}
    subprocess.run(
        [sys.executable, *launch, *work], check=True, env=os.environ | loopback, timeout=200
    )
    monkeypatch.setattr(denoising, "VALIDATION_BATCHES", 1)
    two = load_file(tmp_path / "two" / "denoiser.safetensors")
    gaps = []
    for batches in (2, 1):
        one = load_file(lissom.train(tmp_path, tmp_path / str(batches), steps=3, batches=batches))
        gaps.append(torch.cat([(one[name] - two[name]).flatten() for name in one]).abs().mean())
    assert gaps[0] < 1e-6 < 1e-5 < gaps[1]
