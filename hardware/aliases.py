"""Names for USB devices that survive replugging, when /dev/video0 may come back as /dev/video2."""

from pathlib import Path


def stable_name(device: str, by_id: Path) -> str:
    """The link in `by_id` that leads to this device now, or the name as given."""
    target = Path(device).resolve()
    return next((str(link) for link in sorted(by_id.glob("*")) if link.resolve() == target), device)
