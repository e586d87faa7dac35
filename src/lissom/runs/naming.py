"""What the folders of results are called."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from lissom.settings.errors import LissomError
from lissom.structure.protein import Protein
from lissom.structure.reading import short_name, split_name


def names_for(sources: Sequence[str]) -> list[str]:
    """A name for each input: its file's, with as many of its parents' as set it apart."""
    paths = [Path(source).absolute() for source in sources]
    names = [short_name(path) for path in paths]
    together = Counter(
        (path.parent, name.casefold()) for path, name in zip(paths, names, strict=True)
    )
    for depth in range(1, max((len(path.parts) for path in paths), default=0) + 1):
        uses = Counter(name.casefold() for name in names)  # many disks ignore case
        for place, path in enumerate(paths):
            if uses[names[place].casefold()] > 1:
                (_, kind, zipped), name = split_name(path), short_name(path)
                suffix = [kind, *["gz"] * zipped] * (together[path.parent, name.casefold()] > 1)
                names[place] = "_".join([*path.parent.parts[1:][-depth:], name, *suffix])
    uses = Counter(name.casefold() for name in names)
    if same := [path for path, name in zip(paths, names, strict=True) if uses[name.casefold()] > 1]:
        raise LissomError(f"{same[0]}: would share a folder with another input; rename one")
    return names


def path_name(start: Protein, end: Protein) -> str:
    """The folder name of the path between two inputs."""
    if Path(start.source).absolute() != Path(end.source).absolute():
        return "_to_".join(names_for([start.source, end.source]))
    return "_to_".join([short_name(start.source)] * 2)
