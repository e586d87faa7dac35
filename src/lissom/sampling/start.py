"""Describe a structure to the bridge: its soft modes, its flexibility and its shape at large."""

import torch
from torch import Tensor

from lissom.geometry.core import folded_core
from lissom.geometry.elastic import rigid_basis, without
from lissom.geometry.neighbours import close_pairs
from lissom.networks.fast_drift import CROWDS, Start
from lissom.networks.layout import Layout
from lissom.networks.state_bridge import StateBridge
from lissom.processes.solvers import keyed_generator
from lissom.sampling.motions import SoftMotions
from lissom.sampling.subject import Subject

_LOUDEST = 3.0


@torch.no_grad()
def describe_start(
    model: StateBridge, x: Tensor, types: Tensor, layout: Layout, subject: Subject | None = None
) -> tuple[Start, SoftMotions]:
    """``x`` ``[n, 3]`` is centred. Its ``subject`` says what is held, and what else is known."""
    if subject is None:
        motion = model.flexibility.eval()(x, types, layout, "states")
        soft = SoftMotions(motion, types < 0, folded_core(x))
    else:
        motion = subject.motion(model.flexibility, source="states")
        soft = SoftMotions(motion, subject.constraints.held, subject.core)
    generator = keyed_generator(0, device=x.device)
    modes, variances = soft.principal(model.settings.modes, _LOUDEST, generator)
    modes = (modes * variances.sqrt()).flatten(0, 1)
    if not soft.anchored:
        modes = without(rigid_basis(x), modes)
    mobility = (modes.square().sum(1).view(-1, 3).sum(1, keepdim=True) + 0.01).log() / 2
    axes, strengths, _ = torch.linalg.svd(modes, full_matrices=False)
    shares = strengths.square() / strengths.square().sum()
    sizes, pulls = _crowds(x)
    features = torch.cat([motion.features, mobility, sizes], 1)
    graph = layout.graph(x[None], model.fast.trunk.settings.nearest)
    return Start(x, types, layout, graph, axes, shares, features, pulls), soft


def _crowds(x: Tensor) -> tuple[Tensor, Tensor]:
    """How crowded each residue is within each radius, and which way it gets more so."""
    _, i, j = close_pairs(x[None], max(CROWDS))
    offset, radii = x[j] - x[i], x.new_tensor(CROWDS)
    weight = (1 - (offset.norm(dim=1, keepdim=True) / radii).square()).clamp(min=0)
    weight = weight * (7 / radii) ** 3 / 2
    sizes = x.new_zeros(len(x), len(radii)).index_add(0, i, weight).index_add(0, j, weight)
    each = (3 * weight / radii)[..., None] * offset[:, None]
    pulls = x.new_zeros(len(x), len(radii), 3).index_add(0, i, each).index_add(0, j, -each)
    inward = -x / x.square().sum(1).mean().sqrt()
    return sizes - 1, torch.cat([pulls, inward[:, None]], 1).permute(1, 2, 0).contiguous()
