"""Refusing a file that another release wrote in a format that this one does not read."""

from isokat.base.errors import InputError, brief


def require_version(kind: str, found: object, known: int) -> None:
    """Refuse any version but the known one. `kind` names the format."""
    if found != known:
        raise InputError(
            f"{kind} format version {brief(found)} is not known to this release, "
            f"which reads version {known}"
        )
