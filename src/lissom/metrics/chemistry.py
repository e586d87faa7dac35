"""The chemistry of frames with more atoms than C-alphas."""

from typing import Any

import torch
from torch import Tensor

from lissom.atoms.contacts import Contacts
from lissom.atoms.ramachandran import outliers
from lissom.atoms.rotamers import backbone_angles
from lissom.atoms.skeleton import Skeleton
from lissom.geometry.neighbours import lengths
from lissom.networks.atom_model import AtomModel
from lissom.networks.model_file import SHIPPED, load_model
from lissom.structure.amino_acids import CB
from lissom.structure.bonds import bonds
from lissom.structure.protein import Protein

_BOND_ERROR = 0.2


def chemistry(protein: Protein, x: Tensor) -> dict[str, Any]:
    """Clashes, bond errors and Ramachandran outliers of ``x`` ``[frames, atoms, 3]``."""
    ends, ideal = map(torch.tensor, bonds(protein))
    main = x[:, protein.places[:, :CB]].masked_fill(
        ~torch.tensor(protein.present[:, :CB, None]), torch.nan
    )
    angles = backbone_angles(main, Skeleton(protein.links))
    off = outliers(load_model(AtomModel, SHIPPED).allowed, angles, torch.tensor(protein.types))
    return {
        "atoms": x.shape[1],
        "clashes": 1000 * float(Contacts(protein).clashes(x).sum()) / x[..., 0].numel(),
        "bond_errors": 1000
        * float(((lengths(x, ends) - ideal).abs() > _BOND_ERROR).double().mean()),
        "ramachandran_outliers": float(off.sum() / angles.isfinite().all(-1).sum().clamp(min=1)),
    }
