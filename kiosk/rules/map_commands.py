"""The commands for the projected map. Places are in squares, from the picture's top left corner."""

import unicodedata
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from kiosk.rules.fog import MOST_SQUARES, Bands, is_sound

MOST_TEMPLATES = 12
MOST_POINTS = 4000
_LONGEST_OUTLINE = 8000
"""In squares. With `MOST_POINTS`, it bounds the work of one command."""


def _sound(bands: Bands) -> Bands:
    if not is_sound(bands):
        raise ValueError("must be bands of cells, in order")
    return bands


def title_of(name: str) -> str:
    """One line with plain spaces, in one Unicode spelling."""
    letters = (each if each.isprintable() else " " for each in unicodedata.normalize("NFC", name))
    return " ".join("".join(letters).split())


def _as_title(value: object) -> object:
    return title_of(value) if isinstance(value, str) else value


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Place = Annotated[float, Field(ge=-MOST_SQUARES, le=2 * MOST_SQUARES)]
Length = Annotated[float, Field(gt=0, le=2 * MOST_SQUARES)]
Steps = Annotated[int, Field(ge=-MOST_SQUARES, le=MOST_SQUARES)]
Squares = Annotated[float, Field(ge=1, le=MOST_SQUARES)]
Share = Annotated[float, Field(ge=0, lt=1)]
Points = Annotated[tuple[tuple[Place, Place], ...], Field(min_length=1, max_length=MOST_POINTS)]
Degrees = Literal[0, 90, 180, 270]
Shape = Literal["circle", "cone", "line", "square"]
Feet = Annotated[int, Field(ge=1, le=1000)]
TemplateNumber = Annotated[int, Field(ge=1, le=MOST_TEMPLATES)]


class _Command(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    override: bool = False


class ShowMap(_Command):
    """Puts up a map of the library, in place of the last one with its fog and templates."""

    do: Literal["map"] = "map"
    map: Annotated[str, Field(min_length=1, max_length=120), BeforeValidator(_as_title)]
    """Its title in the library."""
    squares: tuple[Squares, Squares] | None = None
    """Across and down the whole picture. If this is left out, the library knows."""
    offset: tuple[Share, Share] = (0, 0)
    """How far into the picture its first grid lines are."""
    fog: Annotated[Bands, AfterValidator(_sound)] = ()


class RemoveMap(_Command):
    do: Literal["map_off"] = "map_off"


class PlaceMap(_Command):
    """What is left out stays as it is."""

    do: Literal["pan"] = "pan"
    x: Steps | None = None
    y: Steps | None = None
    """Whole squares from the picture's middle to the spot that lies in the middle of the play area."""
    turn: Degrees | None = None
    """Clockwise."""


class ShowGrid(_Command):
    do: Literal["grid"] = "grid"
    on: bool = True


class _Fog(_Command):
    """Takes a rectangle, a brush's path or outlines. With none of them it takes the whole map."""

    rectangle: tuple[Place, Place, Length, Length] | None = None
    path: Points | None = None
    radius: Annotated[float, Field(ge=0.1, le=5)] = 1
    outlines: Annotated[tuple[Points, ...], Field(min_length=1, max_length=MOST_POINTS)] | None = None

    @model_validator(mode="after")
    def _one_bounded_shape(self) -> Self:
        if sum(each is not None for each in (self.rectangle, self.path, self.outlines)) > 1:
            raise ValueError("takes only one of `rectangle`, `path` and `outlines`")
        lines = [(*line, line[0]) for line in self.outlines or ()] or [self.path or ()]
        climbed = sum(abs(a[1] - b[1]) for line in lines for a, b in pairwise(line))
        if sum(map(len, lines)) > MOST_POINTS + len(lines) or climbed > _LONGEST_OUTLINE:
            raise ValueError("has too long an outline")
        return self


class Cover(_Fog):
    do: Literal["cover"] = "cover"


class Uncover(_Fog):
    do: Literal["uncover"] = "uncover"


class PlaceTemplate(_Command):
    """Marks a spell's area. It replaces the template with the same `number`."""

    do: Literal["template"] = "template"
    shape: Annotated[Shape, BeforeValidator(_lower)]
    feet: Feet
    """A circle's radius, a square's side, or the length of a cone or line."""
    x: Place
    y: Place
    angle: Annotated[float, Field(ge=-360, le=360)] = 0
    """Degrees clockwise from the picture's right."""
    width: Feet = 5
    """Of a line."""
    number: TemplateNumber | None = None


class RemoveTemplate(_Command):
    """With no `number`, removes them all."""

    do: Literal["template_off"] = "template_off"
    number: TemplateNumber | None = None


MapCommand = ShowMap | RemoveMap | PlaceMap | ShowGrid | Cover | Uncover | PlaceTemplate | RemoveTemplate
