"""Each plot of the report, as a Matplotlib figure.

Every function takes what ``evaluate`` does: frames, and if wanted a reference and their topologies.

Example:
    >>> import lissom
    >>> figure = lissom.plots.rmsf(lissom.sample(lissom.EXAMPLE, n=5))
    >>> figure.axes[0].get_ylabel()
    'RMSF, Å'
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from lissom.tasks.frames import open_frames
from lissom.tasks.report import analyse

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Top = str | Path | None


class Plot(Protocol):
    def __call__(
        self, frames: Any, reference: Any = None, *, top: Top = None, reference_top: Top = None
    ) -> "Figure": ...


def _plot(name: str, about: str) -> Plot:
    def plot(
        frames: Any, reference: Any = None, *, top: Top = None, reference_top: Top = None
    ) -> "Figure":
        from lissom.reporting.charts import CHARTS
        from lissom.reporting.figures import draw

        return draw(
            CHARTS[name](analyse(open_frames(frames, top), reference, reference_top or top, 0))
        )

    plot.__name__, plot.__qualname__, plot.__doc__ = name, name, about
    return plot


rmsf = _plot("rmsf", "Flexibility along the sequence, over its helices and strands.")
components = _plot("components", "The frames on their first two principal components.")
rmsd = _plot("rmsd", "The distribution of the RMSD to the input.")
size = _plot("size", "The distribution of the radius of gyration.")
contacts = _plot("contacts", "How often each two C-alphas are under 8 A apart.")
contact_changes = _plot("contact_changes", "The same, less the input's contacts.")
