"""The fast denoiser and the paper's, trained for the same time on one objective.

    python benchmarks/networks.py DATA/chains MINUTES

Both use the default optimiser, and the paper's network has its batch of two chains. All are scored
on the same validation batches, and sample ubiquitin at the paper's setting. The paper's network has
no stage that follows, so the fast one is without its own.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import torch

import lissom
from lissom.networks.denoiser import Denoiser
from lissom.networks.model_file import save_model
from lissom.settings.training import Schedule
from lissom.training.chains import Shards
from lissom.training.denoising import PAPER_BATCH, Denoising, untrained
from lissom.training.loop import Trainer


def main(folder, minutes):
    shards, cpu = Shards(Path(folder)), torch.device("cpu")
    judge = Denoising(shards, shards.validation, cpu, "", batches=10)
    runs = {"The paper's": ("paper", 1), "Fast": ("default", 1), "Fast, briefly": ("default", 0.05)}
    print("| | Seconds | Batches | Validation loss | Valid unrepaired | Residues a second |")
    for name, (recipe, share) in runs.items():
        chains = PAPER_BATCH if recipe == "paper" else None
        objective = Denoising(shards, shards.validation, cpu, "", batches=1, chains=chains)
        schedule = Schedule(minutes=share * float(minutes), checks=1)
        settings = replace(untrained(shards, recipe, 0).settings, follows=False)
        trainer = Trainer(Denoiser.seeded(settings, 0), objective, schedule)
        model = trainer.run()
        with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
            save_model(model, file := Path(scratch, "model.safetensors"), {})
            began = time.perf_counter()
            try:
                found = lissom.sample(
                    lissom.EXAMPLE, 26, weights=file, delta=0.4, steps=8, atoms="ca"
                )
                valid = 1 - (found.table["repaired"] | found.table["redrawn"]).mean()
            except lissom.LissomError:
                valid = 0
            speed = 26 * 76 * 8 / (time.perf_counter() - began)
            history, loss = trainer.history, judge.validate(model)
        cells = f"{history.seconds:.0f} | {history.steps} | {loss:.3f} | {valid:.2f} | {speed:,.0f}"
        print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
