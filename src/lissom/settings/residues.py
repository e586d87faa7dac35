"""Amino acids: their names, and the alphabet that the networks read."""

ALPHABET = "ACDEFGHIKLMNPQRSTVWYX"
UNKNOWN = ALPHABET.index("X")

_FORCE_FIELDS = {
    "C": "CYX CYM CYS2 CYSH CYS1",
    "D": "ASH ASPH ASPP",
    "E": "GLH GLUH GLUP",
    "H": "HID HIE HIP HSD HSE HSP HISA HISB HISD HISE HISH HIS1",
    "K": "LYN LYSH LYSN LSN",
    "R": "ARN ARGN",
}
FORCE_FIELD_NAMES = {name: code for code, names in _FORCE_FIELDS.items() for name in names.split()}
"""The one-letter codes of the names that Amber, CHARMM and GROMACS give to protonation states."""


def encode(sequence: str) -> list[int]:
    """The place in ``ALPHABET`` of each one-letter code. Any other letter is unknown."""
    return [ALPHABET.index(letter) if letter in ALPHABET else UNKNOWN for letter in sequence]
