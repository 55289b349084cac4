"""What each network is asked to get right. Each function gives its named terms.

The one named `hits` only reports, and `each` is a loss for each picture, by which hard pictures are shown more often.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

from vision.classes import NOT_A_DIE, ORNATE, OUTLINE

Terms = dict[str, Tensor]


def _mean_over(values: Tensor, chosen: Tensor) -> Tensor:
    return (values * chosen).sum() / chosen.sum().clamp(min=1)


def finder_loss(outputs: tuple[Tensor, ...], wanted: Terms) -> Terms:
    found, target = outputs[0], wanted["target"]
    logits, heat = found[:, 0], target[:, 0]
    chance, peak = logits.sigmoid(), heat > 0.999
    focal = torch.where(
        peak,
        functional.logsigmoid(logits) * (1 - chance) ** 2,
        functional.logsigmoid(-logits) * chance**2 * (1 - heat) ** 4,
    )
    misfit = (found[:, 1:] - target[:, 1:]).abs()
    return {
        "heat": -focal.sum() / peak.sum().clamp(min=1),
        "box": _mean_over(0.3 * misfit[:, :2].sum(1) + misfit[:, 2:].sum(1), heat * (heat > 0.3)),
    }


def _divergence(logits: Tensor, heat: Tensor) -> Tensor:
    return functional.kl_div(logits.flatten(1).log_softmax(1), heat.flatten(1), reduction="none").sum(1)


def locator_loss(outputs: tuple[Tensor, ...], wanted: Terms) -> Terms:
    maps, facts = outputs[0], outputs[1].flatten(1)
    shape = wanted["shape"].long()
    die = wanted["drawn"] > 0
    stretch = ((maps[:, 2:] / 4 - wanted["face"][..., None, None]).abs().sum(1) * wanted["top"]).sum((1, 2))
    flags = functional.binary_cross_entropy_with_logits(facts[:, ORNATE:OUTLINE], wanted["flags"], reduction="none")
    return {
        "shape": functional.cross_entropy(facts[:, :ORNATE], shape),
        "top": _mean_over(_divergence(maps[:, 0], wanted["top"]), die),
        "corners": 0.5 * _mean_over(_divergence(maps[:, 1], wanted["corners"]), die & (shape == 0)),
        "face": 3 * _mean_over(stretch, die & (shape != 0)),
        "flags": 0.7 * _mean_over(flags.sum(1), die),
        "outline": 4 * _mean_over((facts[:, OUTLINE:] / 4 + 0.7 - wanted["outline"]).abs().mean(1), die),
        "hits": (facts[:, :ORNATE].argmax(1) == shape).float().mean(),
    }


def checker_loss(outputs: tuple[Tensor, ...], wanted: Terms) -> Terms:
    scores, shape = outputs[0].flatten(1), wanted["shape"].long()
    odds, is_die = scores[:, :NOT_A_DIE].logsumexp(1) - scores[:, NOT_A_DIE], shape != NOT_A_DIE
    each = functional.binary_cross_entropy_with_logits(odds, is_die.float(), reduction="none")
    return {
        "die": each.mean(),
        "shape": 0.5 * functional.cross_entropy(scores, shape),
        "each": each,
        "hits": ((odds > 0) == is_die).float().mean(),
    }


def face_loss(outputs: tuple[Tensor, ...], wanted: Terms) -> Terms:
    scores, answer, up = outputs[0][..., 0], wanted["answer"].long(), wanted["up"]
    turns = torch.arange(scores.shape[2], device=up.device) / scores.shape[2]
    near = (7 * torch.cos(2 * math.pi * (turns - up[:, None]))).softmax(1)
    pooled = scores.logsumexp(2)
    die = functional.binary_cross_entropy_with_logits(outputs[1].mean((1, 2, 3)), wanted["die"], reduction="none")
    return {
        "face": _mean_over(functional.cross_entropy(pooled, answer, reduction="none"), wanted["answer_weight"]),
        "die": _mean_over(die, wanted["aimed"]),
        "turn": 0.3
        * _mean_over(_divergence(scores[torch.arange(len(answer), device=up.device), answer], near), up >= 0),
        "hits": _mean_over((pooled.argmax(1) == answer).float(), wanted["answer_weight"]),
    }


def triangle_loss(outputs: tuple[Tensor, ...], wanted: Terms) -> Terms:
    scores = outputs[0].flatten(1)
    return {
        "roll": functional.cross_entropy(scores, wanted["odds"]),
        "hits": (scores.argmax(1) == wanted["odds"].argmax(1)).float().mean(),
    }
