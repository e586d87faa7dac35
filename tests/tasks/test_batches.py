import csv
import json
import os
import resource
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from builders import atoms, write_pdb
from distributed import Client

import lissom
from lissom.settings import cores, files
from lissom.tasks.distributed import local_cluster

OPTIONS = ["-n", "60", "--atoms", "ca", "--no-report"]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for k in range(12):
        write_pdb(folder / f"p{k:02}.pdb", atoms(1, 76 - k))
    return folder


@pytest.fixture(scope="module")
def unbroken(inputs, tmp_path_factory):
    out = tmp_path_factory.mktemp("unbroken")
    lissom.sample(inputs, 60, out=out, atoms="ca", report=False)
    return frames_in(out)


def frames_in(out):
    return {file.parent.name: file.read_bytes() for file in out.glob("[!.]*/samples.xtc")}


def summary(out):
    with (out / "summary.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def start(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_carries_on_and_redoes_nothing(command, inputs, unbroken, tmp_path, how):
    job = start(
        "lissom",
        "sample",
        inputs,
        *OPTIONS,
        "-o",
        tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(
        lambda: (
            (tmp_path / "p01").exists()
            and any(path.is_dir() for path in tmp_path.glob(".lissom-*"))
        )
    )
    job.send_signal(how)
    assert "Traceback" not in job.communicate()[1] and job.returncode
    finished = {run.name: (run / "samples.xtc").stat().st_ino for run in tmp_path.glob("p*")}
    assert 2 <= len(finished) < 12 and all(
        len(lissom.Ensemble.load(tmp_path / name).ca) == 60 for name in finished
    )
    assert command("sample", inputs, *OPTIONS, "-o", tmp_path)[0] == 0
    assert frames_in(tmp_path) == unbroken and not list(tmp_path.glob(".*"))
    assert all(
        (tmp_path / name / "samples.xtc").stat().st_ino == node for name, node in finished.items()
    )
    assert {row["folder"] for row in summary(tmp_path) if row["status"] == "kept"} == set(finished)


def test_a_write_that_the_system_refuses_leaves_nothing(inputs, tmp_path):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    job = start(
        "lissom", "sample", inputs / "p00.pdb", *OPTIONS, "-o", tmp_path, preexec_fn=small_files
    )
    assert "cannot be written" in job.communicate()[1] and job.returncode == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("swapped", [False, True])
def test_a_kill_in_the_middle_of_a_swap_loses_no_file_of_the_users(tmp_path, swapped):
    with files.locked(target := tmp_path / "run") as scratch:
        pass
    (scratch / "old").mkdir(parents=True)
    for name in ("notes.txt", "ours"):
        (scratch / "old" / name).write_text("kept")
    if swapped:
        target.mkdir()
    with files.locked(target, "ours"):
        assert (target / "notes.txt").read_text() == "kept" and (
            target / "ours"
        ).exists() != swapped
    assert list(tmp_path.iterdir()) == [target]


def test_two_jobs_on_one_folder_share_the_work(inputs, unbroken, tmp_path):
    jobs = [start("lissom", "sample", inputs, *OPTIONS, "-o", tmp_path) for _ in range(2)]
    notes = "".join(job.communicate()[1] for job in jobs)
    assert [job.returncode for job in jobs] == [0, 0] and notes.count("60 frames") == 12
    assert frames_in(tmp_path) == unbroken and len(summary(tmp_path)) == 12


def test_other_settings_or_a_changed_input_never_overwrite_unasked(command, tmp_path):
    file = write_pdb(tmp_path / "in.pdb", atoms(1, 30))
    arguments = ["sample", file, "-n", 2, "-o", tmp_path / "out"]
    assert command(*arguments)[0] == 0 and "already done" in command(*arguments)[2]
    before = frames_in(tmp_path / "out")
    assert "--overwrite" in command(*arguments, "--seed", 1)[2]
    write_pdb(file, atoms(1, 31))
    assert "--overwrite" in command(*arguments)[2] and frames_in(tmp_path / "out") == before
    assert command(*arguments, "--overwrite")[0] == 0
    (tmp_path / "out" / "in" / "samples.xtc").write_bytes(b"")
    assert (
        command(*arguments, "--overwrite")[0] == 0
        and len(lissom.Ensemble.load(tmp_path / "out" / "in").ca) == 2
    )


def test_a_list_with_bad_inputs_and_equal_names(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        write_pdb(tmp_path / name / "ranked_0.pdb", atoms(1, 20))
    write_pdb(tmp_path / "=cmd().pdb", atoms(1, 20))
    (tmp_path / "empty.pdb").touch()
    lines = [
        "# models",
        "a/ranked_0.pdb",
        "empty.pdb",
        "",
        '"b/ranked_0.pdb" ',
        "absent.cif",
        "=cmd().pdb",
        "a/ranked_0.pdb",
    ]
    (tmp_path / "list.txt").write_text("\r\n".join(lines), encoding="utf-8-sig")
    status, out, notes = command("predict", "list.txt", "-n", 2, "-o", "out")
    assert status == 1 and "2 of 5 inputs failed" in notes and "out/b_ranked_0" in out
    rows = summary(tmp_path / "out")
    assert [row["status"] for row in rows] == ["done", "failed", "done", "failed", "done"]
    assert rows[4]["input"] == "'=cmd().pdb" and "it is empty" in rows[1]["message"]
    with pytest.raises(lissom.SomeFailed) as caught:
        lissom.sample("list.txt", 1)
    assert [one and len(one) for one in caught.value.result] == [1, None, 1, None, 1, 1]


def test_a_real_scheduler_survives_the_death_of_a_worker(inputs, unbroken, tmp_path):
    file = tmp_path / "scheduler.json"
    out = tmp_path / "out"
    env = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    local = [
        "--host",
        "127.0.0.1",
        "--dashboard-address",
        "127.0.0.1:0",
        "--no-dashboard",
        "--scheduler-file",
        file,
    ]
    processes = [start("dask", "scheduler", "--port", 0, *local, env=env)]
    processes += [
        start("dask", "worker", "--no-nanny", "--nthreads", 1, *local, env=env) for _ in range(2)
    ]
    try:
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        with Client(address := json.loads(file.read_text())["address"]) as client:
            client.wait_for_workers(2, 60)
        processes.append(
            job := start("lissom", "sample", inputs, *OPTIONS, "-o", out, "--scheduler", address)
        )
        wait_for(lambda: len(list(out.glob(".lissom-*.lock"))) == 2)
        processes[1].kill()
        notes = job.communicate(timeout=120)[1]
    finally:
        for process in processes:
            process.kill()
    assert job.returncode == 0 and "60 frames of 65 residues" in notes
    assert frames_in(out) == unbroken and not list(out.glob(".*"))


def test_local_workers_give_the_same_frames(inputs):
    some = sorted(inputs.iterdir())[:2]
    there, here = (lissom.sample(some, 3, workers=workers) for workers in (2, None))
    assert all(np.array_equal(a.xyz, b.xyz) for a, b in zip(there, here, strict=True))


def test_a_local_cluster_listens_on_loopback_only():
    with local_cluster(1):
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        hosts = {
            one.laddr.ip
            for process in family
            for one in process.net_connections()
            if one.status == "LISTEN"
        }
    assert hosts == {"127.0.0.1"}


def test_threads_respect_the_allowance(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(64), raising=False)
    monkeypatch.setattr(cores, "CGROUP", tmp_path)
    monkeypatch.delenv("SLURM_CPUS_PER_TASK", raising=False)
    found = []
    for quota in ("max 100000", "350000 100000"):
        (tmp_path / "cpu.max").write_text(quota)
        found.append(cores.allowance())
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "3")
    assert [*found, cores.allowance()] == [64, 4, 3]
