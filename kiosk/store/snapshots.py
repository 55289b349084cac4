"""A fight's state as bytes. Defaults are left out, so they too are part of the stored format."""

import zlib
from functools import cache

from pydantic import TypeAdapter

from kiosk.rules.state import Fight


@cache
def _adapter() -> TypeAdapter[Fight]:
    return TypeAdapter(Fight)


def freeze(fight: Fight) -> bytes:
    return zlib.compress(_adapter().dump_json(fight, exclude_defaults=True), 1)


def thaw(snapshot: bytes) -> Fight:
    """Raises ValueError if the bytes are damaged, which zlib's checksum tells."""
    try:
        return _adapter().validate_json(zlib.decompress(snapshot))
    except (zlib.error, TypeError) as error:
        raise ValueError(f"a snapshot is damaged: {error}") from error
