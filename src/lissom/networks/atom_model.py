"""The model that puts atoms on a trace: how each peptide lies, and which rotamer fits."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from lissom.networks.blocks import normalise
from lissom.networks.layout import Layout
from lissom.networks.model_file import Model
from lissom.networks.trace import TraceReader
from lissom.settings.residues import ALPHABET, UNKNOWN
from lissom.structure.amino_acids import SLOTS

ROTAMERS = dict(
    zip(
        "CDEFHIKLMNPQRSTVWY",
        (3, 10, 20, 12, 14, 7, 20, 7, 16, 14, 2, 24, 32, 3, 3, 3, 14, 12),
        strict=True,
    )
)
"""How many each amino acid has."""
RAMACHANDRAN_BINS = 36
_SHELLS = (2.9, 3.5, 4.4, 6.0)
_CHANNELS, _HIDDEN, _WAVES = 6, 16, 3


@dataclass(frozen=True)
class AtomModelSettings:
    """The size of the network for peptide planes."""

    rounds: int = 3
    width: int = 96
    edge_width: int = 24
    nearest: int = 10


class Planes(TraceReader):
    """Points from each peptide's axis towards its oxygen, given C-alphas and sequence."""

    def __init__(self, size: AtomModelSettings) -> None:
        super().__init__()
        self.add_reader(size.rounds, size.width, size.edge_width, size.nearest, dropout=0.05)
        self.head = nn.Linear(size.width, 6)

    def forward(self, x: Tensor, types: Tensor, layout: Layout) -> Tensor:
        """``[3, batch, n]`` from ``x`` ``[batch, n, 3]``. Only their direction counts."""
        nodes, view, _ = self.read(x, types, layout)
        local = self.head(normalise(nodes)).T.view(2, 3, 1, -1)
        own, previous = (local * view.frames).sum(1).view(2, 3, *x.shape[:2])
        bonded = layout.window[1:, 3] >= 0
        return own + nn.functional.pad(previous[..., 1:] * bonded, (0, 1))


class Fit(nn.Module):
    """Scores rotamers: by phi and psi, and by which atoms lie in shells about each of theirs."""

    def __init__(self) -> None:
        super().__init__()
        kinds, most = len(ALPHABET) * SLOTS, max(ROTAMERS.values())
        self.backbone = nn.Sequential(nn.Linear(4 * _WAVES + 4, 48), nn.SiLU(), nn.Linear(48, 12))
        self.liking = nn.Parameter(torch.zeros(len(ALPHABET), 13, most))
        self.others = nn.Parameter(torch.zeros(2 * kinds, _CHANNELS))
        self.elements = nn.Parameter(0.5 * torch.randn(2, 4, _CHANNELS))
        self.hear = nn.Parameter(0.2 * torch.randn(2, len(_SHELLS), _CHANNELS, _HIDDEN))
        self.own = nn.Parameter(torch.zeros(2, len(ALPHABET), SLOTS, _HIDDEN))
        self.own_elements = nn.Parameter(0.2 * torch.randn(2, 4, _HIDDEN))

    def prior(self, kind: int, angles: Tensor) -> Tensor:
        """``[rows, rotamers]``, from phi and psi ``[rows, 2]``, which are NaN at an end."""
        phi, psi = angles.unbind(1)
        phases = torch.stack([k * one for k in range(1, _WAVES + 1) for one in (phi, psi)], 1)
        phases = torch.cat([phases, torch.stack([phi + psi, phi - psi], 1)], 1)
        told = self.backbone(torch.cat([phases.sin(), phases.cos()], 1).nan_to_num())
        liking = self.liking[kind, :, : ROTAMERS[ALPHABET[kind]]]
        return told @ liking[1:] + 3 * liking[0]

    def describe(self, kinds: Tensor, elements: Tensor, beside: Tensor) -> Tensor:
        """The channels of atoms, by type and slot, and whether they are beside the residue."""
        beside = beside.long()
        return self.elements[beside, elements] + self.others[2 * kinds + beside]

    def forward(
        self, squares: Tensor, others: Tensor, kind: int, slots: slice, elements: Tensor, bare: bool
    ) -> Tensor:
        """How well each atom ``[rows, rotamers, atoms]`` lies.

        Args:
            squares: Its squared distances ``[rows, rotamers * atoms, others]``.
            others: From ``describe``, ``[rows, others, channels]``.
            kind: The residues' type.
            slots: Those of the atoms.
            elements: Theirs.
            bare: Whether other side chains are still missing.
        """
        shells = [(radius**2 - squares).clamp_(min=0).square_() @ others for radius in _SHELLS]
        gains = others.new_tensor([8, 5, 2.5, 0.7]) / others.new_tensor(_SHELLS) ** 4
        hear = self.hear[int(bare)] * gains[:, None, None]
        heard = (torch.cat(shells, -1) @ hear.flatten(0, 1)).unflatten(1, (-1, len(elements)))
        shift, weight = self.own_elements[:, elements] + 0.5 * self.own[:, kind, slots]
        return (nn.functional.silu(heard + shift) * weight).sum(-1)


class AtomModel(Model):
    """Both networks, the rotamers, and the map of phi and psi that crystal structures fill."""

    kind = "atoms"
    Settings = AtomModelSettings
    settings: AtomModelSettings
    chis: Tensor
    """[types, rotamers, 4]"""
    allowed: Tensor
    """[general, glycine and proline; phi; psi]: where all but one residue in a thousand lie."""

    def __init__(self, settings: AtomModelSettings) -> None:
        super().__init__(settings)
        self.planes, self.fit = Planes(settings), Fit()
        self.register_buffer("chis", torch.zeros(UNKNOWN, max(ROTAMERS.values()), 4))
        self.register_buffer("allowed", torch.zeros(3, *[RAMACHANDRAN_BINS] * 2, dtype=torch.bool))
