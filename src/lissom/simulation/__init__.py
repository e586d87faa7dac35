"""The hand-off to OpenMM. Importing any module here needs the extra ``md``."""

from lissom.settings.errors import needs_extra

with needs_extra("md", "a force field"):
    import openmm  # noqa: F401
