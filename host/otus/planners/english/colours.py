"""Colours by name, for "the red button" and for colour fields."""

from __future__ import annotations

import colorsys

# The values are those of the CSS keywords.
NAMED = {
    "aqua": "00ffff", "beige": "f5f5dc", "black": "000000", "blue": "0000ff", "brown": "a52a2a",
    "cyan": "00ffff", "fuchsia": "ff00ff", "gold": "ffd700", "gray": "808080", "green": "008000",
    "grey": "808080", "indigo": "4b0082", "lime": "00ff00", "magenta": "ff00ff",
    "maroon": "800000", "navy": "000080", "olive": "808000", "orange": "ffa500", "pink": "ffc0cb",
    "purple": "800080", "red": "ff0000", "silver": "c0c0c0", "teal": "008080",
    "turquoise": "40e0d0", "violet": "ee82ee", "white": "ffffff", "yellow": "ffff00",
}  # fmt: skip
COLOUR = rf"(?:{'|'.join(NAMED)})\b"

# Each hue's name, up to this many degrees.
_HUES = ((15, "red"), (45, "orange"), (70, "yellow"), (165, "green"), (190, "cyan"))
_HUES_BEYOND = ((255, "blue"), (310, "purple"), (345, "pink"), (361, "red"))


def likeness(name: str, shown: str) -> int:
    """2 where `shown` (six hex digits) is the named colour, 1 for a shade of it, else 0."""
    if not shown:
        return 0
    return 2 if NAMED[name] == shown else int(_family(shown) == name.replace("gray", "grey"))


def _family(shown: str) -> str:
    hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(shown)))
    if saturation < 0.15 or not 0.06 < light < 0.97:
        return "black" if light < 0.2 else "white" if light > 0.95 else "grey"
    return next(name for limit, name in (*_HUES, *_HUES_BEYOND) if hue * 360 < limit)
