import inspect
import json
import subprocess
import sys

import numpy as np
import pytest

import lissom
from lissom.cli import (
    analysis,
    dynamics,
    evaluate,
    path,
    points,
    predict,
    rebuild,
    research,
    sample,
    train,
)


def test_sample_then_evaluate(command, tmp_path):
    status, out, notes = command("sample", lissom.EXAMPLE, "-n", 8, "-o", tmp_path)
    assert (status, out) == (0, f"{tmp_path / '1ubi'}\n") and "8 frames of 76 residues" in notes
    status, out, _ = command("evaluate", tmp_path / "1ubi", "--reference", lissom.EXAMPLE)
    assert status == 0 and "JS-D" in out and "Div-TM" in out
    assert json.loads(command("evaluate", tmp_path / "1ubi", "--json")[1])["validity"] == 1
    assert command("sample", lissom.EXAMPLE, "-n", 1, "-o", tmp_path, "--overwrite", "--quiet")[
        ::2
    ] == (0, "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--format gif", "format is 'gif'"),
        ("--workers 0", "workers is 0"),
        ("-n 0", "n is 0"),
        ("-n many", "-n"),
        ("--delta 1.5", "delta is 1.5"),
        ("--delta 0", "delta is 0"),
        ("--delta nan", "delta is nan"),
        ("--beta -1", "beta is -1"),
        ("--steps 0", "steps is 0"),
        ("--seed -1", "seed is -1"),
        ("--rmsd 0", "rmsd is 0"),
        ("--rmsd 2 --preset sens", "rmsd belongs"),
        ("--preset native --delta 0.3", "delta belongs"),
        ("--preset broad --sde vp", "sde belongs"),
        ("--preset warm", "warm"),
        ("--hold A", "holds every residue"),
        ("--hold A:200-300", "matches nothing"),
        ("--move B:1", "no protein chain 'B'"),
        ("--hold 1 --move 2", "only one"),
        ("--chains Z", "no protein chain 'Z'"),
        ("--weights none.safetensors", "none.safetensors"),
        ("--device tpu", "no device 'tpu'"),
        ("--colour", "--colour"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(command, tmp_path, arguments, cause):
    status, out, message = command(
        "sample", lissom.EXAMPLE, *arguments.split(), "-o", tmp_path / "out"
    )
    assert status != 0 and out == "" and cause in message and message.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_points_train_predict_and_path(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x0 = np.random.default_rng(0).normal(size=(100, 2))
    np.savez("pairs.npz", x0=x0, x1=x0 + 5)
    assert (
        command(
            "points", "train", "pairs.npz", "-o", "m", "--steps", 30, "-H", 0.2, "--noise", "1,0.5"
        )[0]
        == 0
    )
    arguments = "points predict pairs.npz --weights m -n 3 -o x1.npy "
    arguments += "--save-paths p.npy --frames 9 --plot p.png"
    assert command(*arguments.split())[0] == 0
    assert np.load("x1.npy") == pytest.approx(np.tile(x0 + 5, (3, 1, 1)), abs=0.05)
    assert (
        np.load("p.npy").shape == (3, 9, 100, 2)
        and (tmp_path / "p.png").read_bytes()[1:4] == b"PNG"
    )
    status, _, message = command(*arguments.split())
    assert status == 1 and "--overwrite" in message
    assert command("points", "path", "pairs.npz", "-o", "b.csv", "--frames", 3)[0] == 0
    assert (tmp_path / "b.csv").read_text().splitlines()[:2] == [
        "draw,frame,row,column_0,column_1",
        f"0,0,0,{x0[0, 0]},{x0[0, 1]}",
    ]


@pytest.mark.parametrize(
    ("thin", "public"),
    [
        (sample.sample, lissom.sample),
        (evaluate.evaluate, lissom.evaluate),
        (predict.predict, lissom.predict),
        (path.path, lissom.path),
        (rebuild.rebuild, lissom.rebuild),
        (dynamics.relax, lissom.relax),
        (dynamics.md, lissom.md),
        (research.generate, lissom.generate),
        (research.reweight, lissom.reweight),
        (train.dataset, lissom.dataset),
        (train.finetune, lissom.finetune),
        (analysis.cluster, lissom.cluster),
        (analysis.report, lissom.report),
        (train.train, lissom.train),
        *(
            (getattr(points, name), getattr(lissom.points, name))
            for name in ("train", "predict", "path")
        ),
    ],
)
def test_commands_and_functions_have_the_same_options_and_defaults(thin, public):
    ours, theirs = (
        {
            name: one.default
            for name, one in inspect.signature(function).parameters.items()
            if name not in ("out", "as_json", "score")
        }
        for function in (thin, public)
    )
    assert ours == theirs


@pytest.mark.parametrize(
    "arguments", ["--help", "sample --help", "points train --help", "--version"]
)
def test_help_does_not_import_torch(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "lissom", *arguments.split()],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "lissom" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not {"torch", "numpy"} & imported
