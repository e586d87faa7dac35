"""What the flexibility network should learn: sizes, springs or both. Scored on validation groups.

    python benchmarks/designs.py DATA [STEPS]

Each design trains on three quarters of the train groups, and samples the other quarter.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from references import references

import lissom
from lissom.geometry.superposition import fluctuations
from lissom.metrics import flexibility
from lissom.networks.model_file import save_model
from lissom.settings.training import Schedule
from lissom.training.evidence import load_evidence
from lissom.training.loop import Trainer
from lissom.training.motion import MotionLikelihood

DESIGNS = {  # whether it learns the springs, and each residue's size
    "neither (Hinsen's network)": (False, False),
    "sizes": (False, True),
    "springs": (True, False),
    "both": (True, True),
}


def agreement(frames, reference):
    mean, theirs = fluctuations(torch.tensor(10 * reference.xyz))
    moves = fluctuations(torch.tensor(frames), mean)[1], theirs
    axes = (flexibility.principal_axes(one, 0) for one in moves)
    return flexibility.correlation(*map(flexibility.rmsf, moves)), flexibility.overlap(*axes)


def main(data, steps):
    objective = MotionLikelihood(*load_evidence(data, one_in=4), torch.device("cpu"))
    cases = list(
        references(
            data / "ensembles", lambda row: row["split"] == "train" and int(row["group"]) % 4 == 3
        )
    )
    kinds = np.array([kind for kind, *_ in cases])
    print(f"means over {sum(kinds == 'MD')} MD and {sum(kinds == 'NMR')} NMR ensembles")
    print("| learned | validation loss | MD: RMSF r | MD: RMSIP | NMR: RMSF r | NMR: RMSIP |")
    for name, (springs, sizes) in DESIGNS.items():
        model = objective.untrained(0)
        model.spring_heads.requires_grad_(springs)
        model.residue_heads.register_hook(lambda grad, sizes=sizes: grad * torch.tensor([sizes, 1]))
        if springs or sizes:
            model = Trainer(model, objective, Schedule(steps, checks=3)).run()
        with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
            save_model(model, weights := Path(scratch, "model.safetensors"), {})
            ensembles = lissom.sample([protein for _, protein, _ in cases], 100, weights=weights)
            loss = objective.validate(model.eval())
        scores = np.array(
            [agreement(one.ca, case[2]) for one, case in zip(ensembles, cases, strict=True)]
        )
        values = [loss, *scores[kinds == "MD"].mean(0), *scores[kinds == "NMR"].mean(0)]
        print(f"| {name} |", " | ".join(f"{value:.3f}" for value in values), "|", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1200)
