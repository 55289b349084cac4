"""Turns a batch of rendered pictures into examples for a network, differently each time.

This is `vision.geometry` for whole batches on the training device. Nothing here waits for the device or copies to
it after the first call, so that a training step can be recorded as a CUDA graph.
"""

import math
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from vision import geometry
from vision.classes import FACES, NO_FACE, NOT_A_DIE, shape_of
from vision.geometry import FINDER_DIE_PX, FINDER_STRIDE, LOCATOR_CELLS, OUTLINE_POINTS
from vision.reading import KINDS
from vision.training.labels import MOST_DICE, NO_DIE, TABLE_PX
from vision.training.stock import Labels

Examples = tuple[Tensor, Labels]
"""The network's input, and what is wanted of it."""
_DECOY_ANSWER_WEIGHT = 0.1
"""A tile's 7 is no face, but to press that on the answer would make every 7 harder to read."""


@cache
def _constant(name: str, device: torch.device) -> Tensor:
    if name == "faces":
        faces = torch.full((len(KINDS) + 1, 101, 2), NO_FACE, device=device)  # NO_DIE is the last row
        for number, face in enumerate(FACES):
            faces[KINDS.index(face.kind), face.value, int(face.pips)] = number
        return faces
    values = {
        "shapes": [*map(shape_of, KINDS), NOT_A_DIE],
        "compass": geometry.compass(OUTLINE_POINTS),
        "polar": geometry.polar_grid().T,
        "triangle": geometry.triangle_grid(),
    }
    return torch.tensor(values[name], device=device)


def _random(like: Tensor, *shape: int) -> Tensor:
    return torch.rand(len(like), *shape, device=like.device)


def _normal(like: Tensor, *shape: int) -> Tensor:
    return torch.randn(len(like), *shape, device=like.device)


def _way(angle: Tensor) -> Tensor:
    return torch.stack([angle.cos(), angle.sin()], -1)


def _spin(angle: Tensor) -> Tensor:
    return torch.stack([_way(angle), _way(angle + math.pi / 2)], -1)


def _times(matrix: Tensor, points: Tensor) -> Tensor:
    """Each picture's matrix times its points, without the rounding of a GPU's matrix product."""
    return points[..., :1] * matrix[:, None, :, 0] + points[..., 1:] * matrix[:, None, :, 1]


def _determinant(matrix: Tensor) -> Tensor:
    return matrix[:, 0, 0] * matrix[:, 1, 1] - matrix[:, 0, 1] * matrix[:, 1, 0]


def _inverse(matrix: Tensor) -> Tensor:
    a, b, c, d = matrix.flatten(1).unbind(1)
    return torch.stack([d, -b, -c, a], 1).reshape(-1, 2, 2) / _determinant(matrix)[:, None, None]


def _unturned(face: Tensor) -> Tensor:
    square, root = face @ face.mT, _determinant(face).abs()[:, None, None]
    trace = square[:, :1, :1] + square[:, 1:, 1:]
    return (square + root * torch.eye(2, device=face.device)) / (trace + 2 * root).sqrt()


def _sampled(pictures: Tensor, points: Tensor, rows: int) -> Tensor:
    grid = points.reshape(len(points), rows, -1, 2) * (2 / (pictures.shape[-1] - 1)) - 1
    return functional.grid_sample(pictures, grid, padding_mode="border", align_corners=True)


def _recoloured(views: Tensor, inverts: float = 0.0) -> Tensor:
    order = (_random(views, 3) * (_random(views, 1) < 0.5) + torch.arange(3, device=views.device) * 1e-4).argsort(1)
    views = views.gather(1, order[..., None, None].expand_as(views))
    return torch.where(_random(views, 1, 1, 1) < inverts, 255 - views, views) if inverts else views


def _relit(views: Tensor) -> Tensor:
    """Another curve, tint and slope of light, so that a picture that is shown again cannot be known by heart."""
    along = torch.linspace(-1, 1, views.shape[-1], device=views.device)
    gain = _normal(views, 3, 1, 1) * 0.06 + _normal(views, 1, 1, 1) * 0.1 * along
    return 255 * (views.clamp(min=0) / 255) ** (_normal(views, 1, 1, 1) * 0.15).exp() * gain.exp()


def normalised(views: Tensor) -> Tensor:
    spread, mean = torch.var_mean(views, (2, 3), correction=0, keepdim=True)
    return (views - mean) / (spread.mean(1, keepdim=True).sqrt() + geometry.LEAST_CONTRAST)


def square_views(pictures: Tensor, centre: Tensor, axes: Tensor, side: int, bottom: Tensor | None = None) -> Tensor:
    """`bottom` is the row at which each picture is taken to end."""
    steps = torch.arange(2 * side, device=pictures.device)
    fine = (axes[:, 0].norm(dim=1) > geometry.FINE_SAMPLING * side)[:, None]
    along = (steps // 2 + 0.5 + (steps % 2 - 0.5) * 0.5 * fine) * 2 / side - 1
    points = centre[:, None, None] + along[:, None, :, None] * axes[:, None, None, :, 0]
    points = points + along[:, :, None, None] * axes[:, None, None, :, 1]
    if bottom is not None:
        points[..., 1] = points[..., 1].minimum(bottom[:, None, None])
    return functional.avg_pool2d(_sampled(pictures, points, 2 * side), 2)


def polar_views(pictures: Tensor, centre: Tensor, face: Tensor) -> Tensor:
    return _sampled(pictures, _times(face, _constant("polar", face.device)[None]) + centre[:, None], geometry.ANGLES)


def triangle_views(pictures: Tensor, triangles: Tensor) -> Tensor:
    points = (_constant("triangle", pictures.device)[None, :, :, None] * triangles[:, None]).sum(2)
    return functional.avg_pool2d(_sampled(pictures, points, 2 * geometry.TRIANGLE_PX), 2)


def finder_levels(pictures: Tensor) -> Tensor:
    return (pictures.clamp(0, 255) / 255).sqrt() * 5 - 3.2


def finder_examples(pictures: Tensor, label: Labels) -> Examples:
    sizes, middle = label["boxes"][..., 2:].clamp(min=1), (TABLE_PX - 1) / 2
    centres = label["boxes"][..., :2] + sizes / 2 - middle
    quarters = (_random(pictures) * 4).floor()
    axes = _spin(quarters * math.pi / 2).round() * (_random(pictures, 1, 2) - 0.5).sign()
    shift = (_random(pictures, 1, 2) * 9).floor() - 4  # so that a picture never meets the stride the same way twice
    along = torch.arange(TABLE_PX, device=pictures.device) - middle
    points = torch.stack(torch.meshgrid(along, along, indexing="xy"), -1).reshape(1, -1, 2)
    views = _sampled(pictures, _times(axes, points - shift) + middle, TABLE_PX)
    views = _recoloured(views) * (_normal(views, 1, 1, 1) * 0.2 - 0.05).exp()

    centres, sizes = (_times(axes.mT, centres) + shift + middle) / FINDER_STRIDE, _times(axes.mT.abs(), sizes)
    cells = torch.arange(TABLE_PX // FINDER_STRIDE, device=pictures.device)
    dx, dy = centres[..., 0, None, None] - cells, centres[..., 1, None, None] - cells[:, None]
    heat = (-(dx**2 + dy**2) / (2 * (sizes.amax(2)[..., None, None] / FINDER_STRIDE / 6) ** 2)).exp()
    peak = heat.amax((2, 3), keepdim=True)
    heat = torch.where(peak > 0.55, heat / peak.clamp(min=0.5), heat)
    heat = heat * (torch.arange(MOST_DICE, device=heat.device) < label["count"][:, None])[..., None, None]
    width, height = (sizes / FINDER_DIE_PX).log()[..., None, None].unbind(2)
    facts = torch.stack(torch.broadcast_tensors(heat, dx, dy, width, height), 2)  # type: ignore[no-untyped-call]
    nearest = heat.argmax(1)[:, None, None].expand(-1, 1, 5, -1, -1)
    return finder_levels(views), {"target": facts.gather(1, nearest)[:, 0]}


def _heat(points: Tensor) -> Tensor:
    """`points` run from -1 to 1."""
    cells = ((points + 1) * LOCATOR_CELLS / 2 - 0.5).clamp(0, LOCATOR_CELLS - 1)
    bells = (-((cells[..., None] - torch.arange(LOCATOR_CELLS, device=points.device)) ** 2) / (2 * 0.55**2)).exp()
    heat = (bells[:, :, 1, :, None] * bells[:, :, 0, None]).sum(1)
    return heat / heat.sum((1, 2), keepdim=True)


def _guessed_lean(lean: Tensor) -> Tensor:
    """What a die's place in a picture suggests. The lens is unknown, and the picture may be tilted or cropped."""
    near = (lean + _normal(lean, 2) * 0.13) * (_normal(lean, 1) * 0.3).exp()
    guess = torch.where(_random(lean, 1) < 0.6, near, _normal(lean, 2) * 0.28 * _random(lean, 1))
    return guess.clamp(-0.625, 0.625)


def _told_lean(label: Labels) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The view's turn, whether the lean is known, the lean that is told, and whether the die is cocked by that."""
    lean = label["lean"]
    pick, slope, anywhere = _random(lean), lean.norm(dim=1), _random(lean) * 2 * math.pi
    wrong = lean + _way(anywhere) * ((0.36 + 0.29 * _random(lean)) * (1 + slope**2 / 2))[:, None]
    cocked = (pick > 0.95) & (wrong.norm(dim=1) < 0.9)
    known = cocked | (pick < 0.38)
    told = torch.where(cocked[:, None], wrong, lean + _normal(lean, 2) * 0.03)
    upright = torch.atan2(told[:, 0], -told[:, 1])
    by_hand = _random(lean) < 0.15 + 0.5 * slope  # a hand tilts a camera away from itself
    turn = torch.where(known | by_hand, upright + _normal(lean) * torch.where(known, 0.15, 0.4), anywhere)
    return turn, known, torch.where(known[:, None], told, _guessed_lean(lean)), cocked


def _aimed(pictures: Tensor, label: Labels, turn: Tensor, margin: float, side: int) -> tuple[Tensor, Tensor, Tensor]:
    """Views aimed as roughly as the finder aims them, with their middles and axes."""
    low, high = label["outline"].amin(1), label["outline"].amax(1)
    slack = torch.where(_random(low) < 0.5, 1.0, 0.4)
    size = (high - low).amax(1) * (_normal(low) * 0.11 * slack).exp()
    centre = (low + high) / 2 + _normal(low, 2) * (0.06 * slack * size)[:, None]
    axes = _spin(turn) * (size * margin / 2)[:, None, None]
    axes[:, :, 0] *= torch.where(_random(low, 1) < 0.5, -1.0, 1.0)
    bottom = torch.where(_random(low) < 0.03, high[:, 1] - _random(low) * 0.25 * size, 1e4)  # at the picture's edge
    return normalised(_relit(_recoloured(square_views(pictures, centre, axes, side, bottom)))), centre, axes


def _shapes(label: Labels) -> Tensor:
    return _constant("shapes", label["kind"].device)[label["kind"].long()]


def locator_examples(pictures: Tensor, label: Labels) -> Examples:
    turn, known, lean, cocked = _told_lean(label)
    views, centre, axes = _aimed(pictures, label, turn, geometry.LOCATOR_MARGIN, geometry.LOCATOR_PX)
    inverse = _inverse(axes)
    code = torch.cat([known[:, None], 2 * _times(inverse, lean[:, None])[:, 0] * axes[:, :1].norm(dim=2)], 1)
    top, corners, outline = (
        _times(inverse, points - centre[:, None])
        for points in (label["top"][:, None], label["corners"], label["outline"])
    )
    face = _unturned(inverse @ label["face"])
    return torch.cat([views, code[..., None, None].expand(-1, -1, *views.shape[2:])], 1), {
        "shape": _shapes(label),
        "drawn": (label["kind"] != NO_DIE) & (label["real"] == 0),
        "flags": torch.stack([label["ornate"], label["covered"].maximum(cocked.float())], 1),
        "top": _heat(top),
        "corners": _heat(corners),
        "face": torch.stack([face[:, 0, 0], face[:, 0, 1], face[:, 1, 1]], 1),
        "outline": (outline @ _constant("compass", outline.device).T).amax(1),
    }


def checker_examples(pictures: Tensor, label: Labels) -> Examples:
    turn = _random(pictures) * 2 * math.pi
    return _aimed(pictures, label, turn, geometry.CHECKER_MARGIN, geometry.CHECKER_PX)[0], {"shape": _shapes(label)}


def face_examples(pictures: Tensor, label: Labels) -> Examples:
    """A photo's value is not known, so it teaches only that this is a die's face."""
    slack = torch.where(_random(pictures, 1, 1) < 0.25, 1.0, 0.5)
    error = torch.eye(2, device=slack.device) * (_normal(slack, 1, 1) * 0.1 * slack).exp()
    error = error + _normal(slack, 2, 2) * 0.07 * slack
    face = _unturned(label["face"]) @ error @ _spin(_random(slack) * 2 * math.pi)
    missed = _random(slack) < 0.04
    near = _times(face, _normal(slack, 1, 2) * 0.11 * slack)[:, 0]
    centre = label["top"] + torch.where(missed[:, None], face[:, :, 0] * (0.6 + 0.25 * _random(slack, 1)), near)
    answer = _constant("faces", face.device)[label["kind"].long(), label["value"].long(), label["pips"].long()]
    x, y = _times(_inverse(face), label["face"][:, None, :, 1])[:, 0].unbind(1)
    return normalised(_relit(_recoloured(polar_views(pictures, centre, face), 0.2))), {
        "answer": torch.where(missed, NO_FACE, answer),
        "answer_weight": torch.where(label["kind"] == NO_DIE, _DECOY_ANSWER_WEIGHT, 1 - label["real"]),
        "die": (label["kind"] != NO_DIE).float(),
        "aimed": ~missed,
        "up": torch.where((label["upright"] > 0) & ~missed, torch.atan2(y, x) / (2 * math.pi) % 1, -1.0),
    }


def triangle_examples(pictures: Tensor, label: Labels) -> Examples:
    size = (label["outline"].amax(1) - label["outline"].amin(1)).amax(1)[:, None, None]
    offsets = label["corners"] - label["corners"].mean(1, keepdim=True)
    ring = label["corners"].gather(
        1, torch.atan2(offsets[..., 1], offsets[..., 0]).argsort(1)[..., None].expand(-1, -1, 2)
    )
    faces = torch.stack([label["top"][:, None].expand_as(ring), ring.roll(-1, 1), ring], 2)
    areas = -_determinant((faces[:, :, 1:] - faces[:, :, :1]).flatten(0, 1)).reshape(-1, 3).clamp(max=0)
    chosen = (areas * (areas > 0.16 * areas.sum(1, keepdim=True)) * _random(areas, 3)).argmax(1)
    triangle = faces.gather(1, chosen[:, None, None, None].expand(-1, 1, 3, 2))[:, 0]
    triangle = triangle + _normal(size, 3, 2) * size * (0.007 + 0.021 * _random(size, 1, 1))
    # Seen from the side, the apex is nearly on the outline, and the locator can miss it by far.
    triangle[:, :1] += _normal(size, 1, 2) * size * 0.08 * (_random(size, 1, 1) < 0.25)
    triangle[:, 1:] += _normal(size, 2, 2) * size * 0.06 * (_random(size, 2, 1) < 0.06)
    no_face = _random(size, 1) < 0.03  # such a triangle should say nothing
    aside = _way(_random(size, 1) * 2 * math.pi) * size * (0.25 + 0.25 * _random(size, 1, 1))
    odds = (label["value"][:, None] == torch.arange(1, 5, device=size.device)).float()
    views = triangle_views(pictures, triangle + aside * no_face[..., None])
    return normalised(_relit(_recoloured(views, 0.2))), {"odds": torch.where(no_face, 0.25, odds)}
