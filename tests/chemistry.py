"""Chemistry as MDTraj measures it, with none of the package's own geometry."""

import mdtraj
import numpy as np
from scipy.spatial.distance import pdist, squareform


def as_written(ensemble, folder):
    """The frames as a user's other tools read them, with the bonds that MDTraj knows."""
    run = ensemble.save(folder)
    stem = "path" if ensemble.record["command"] == "path" else "samples"
    return mdtraj.load(run / f"{stem}.xtc", top=run / "topology.pdb")


def named(trajectory, names, residues=None):
    """The places of these atoms, for each residue that has them all."""
    found = (
        {a.name: a.index for a in r.atoms}
        for r in trajectory.top.residues
        if not residues or r.name in residues
    )
    return np.array([[one[name] for name in names] for one in found if set(names) <= set(one)])


def hands(trajectory, names, residues=None):
    x = trajectory.xyz[:, named(trajectory, names, residues)]
    return set(np.sign(np.linalg.det(x[:, :, 1:] - x[:, :, :1])).ravel())


def check(trajectory, gaps=()):
    """Whole bonds and rings, natural hands, flat peptides, and no clash. ``gaps`` are rows."""
    pairs = [
        (a.index, b.index)
        for a, b in trajectory.top.bonds
        if a.residue is b.residue or min(a.residue.index, b.residue.index) not in gaps
    ]
    lengths = 10 * mdtraj.compute_distances(trajectory, pairs)
    sulfurs = np.array([sum(trajectory.top.atom(k).name[0] == "S" for k in pair) for pair in pairs])
    assert (np.abs(lengths - np.array([1.39, 1.81, 2.04])[sulfurs]) < 0.28).all()
    assert hands(trajectory, ["CA", "N", "C", "CB"]) == {1}
    assert hands(trajectory, ["CB", "CA", "CG1", "CG2"], ["ILE"]) == {1}
    assert hands(trajectory, ["CB", "CA", "OG1", "CG2"], ["THR"]) == {1}
    omegas = np.delete(mdtraj.compute_omega(trajectory)[1], list(gaps), 1)
    assert np.abs(np.sin(omegas)).max() < 0.45
    residue = np.array([atom.residue.index for atom in trajectory.top.atoms])
    far = np.abs(residue[:, None] - residue) > 1
    far[tuple(np.sort(pairs).T)] = False
    assert min(squareform(pdist(x))[np.triu(far)].min() for x in trajectory.xyz) > 0.218
