"""The networks. They use only layers that ONNX Runtime can run in 8 bits."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from vision.classes import FACES, NO_FACE, NOT_A_DIE, OUTLINE
from vision.geometry import OUTLINE_POINTS


def _layer(
    inputs: int,
    outputs: int,
    stride: int = 1,
    size: int | tuple[int, int] = 3,
    padding: int | tuple[int, int] = 1,
) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs, momentum=0.03), nn.ReLU(inplace=True))


def _doubled(picture: Tensor) -> Tensor:
    return functional.interpolate(picture, scale_factor=2.0)


class Finder(nn.Module):
    """For each cell: is a die's middle here, the offset to it, and the log of its width and height."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2), _layer(16, 32, 2), _layer(32, 32))
        self.coarse = nn.Sequential(
            _layer(32, 64, 2), _layer(64, 64), _layer(64, 64), _layer(64, 32, size=1, padding=0)
        )
        self.merge = _layer(32, 16)
        self.head = nn.Conv2d(16, 5, 3, padding=1)
        self.head.bias = nn.Parameter(torch.tensor([-4.0, 0, 0, 0, 0]))

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        fine = self.fine(pictures)
        return (self.head(self.merge(fine + _doubled(self.coarse(fine)))),)


class Locator(nn.Module):
    """Maps of the top face's middle, a d4's corners and the face's stretch; then facts about the whole die."""

    def __init__(self, width: int = 1) -> None:
        super().__init__()
        first, fine, middle, coarse = (width * channels for channels in (16, 32, 80, 128))
        self.at16 = nn.Sequential(_layer(6, first, 2, size=4), _layer(first, fine, 2), _layer(fine, fine))
        self.at8 = nn.Sequential(_layer(fine, middle, 2), _layer(middle, middle))
        self.more8 = _layer(middle, middle)
        self.at4 = nn.Sequential(_layer(middle, coarse, 2), _layer(coarse, coarse))
        self.whole = _layer(coarse, 160, size=4, padding=0)
        self.facts_head = nn.Conv2d(160, OUTLINE + OUTLINE_POINTS, 1)
        self.back4 = _layer(coarse, middle)
        self.back8 = nn.Sequential(_layer(middle, 2 * fine), _layer(2 * fine, fine, size=1, padding=0))
        self.back16 = _layer(fine, fine)
        self.maps_head = nn.Conv2d(fine, 5, 3, padding=1)

    def forward(self, views: Tensor) -> tuple[Tensor, ...]:
        at16 = self.at16(views)
        at8 = self.at8(at16)
        at8 = at8 + self.more8(at8)
        at4 = self.at4(at8)
        back8 = self.back8(at8 + _doubled(self.back4(at4)))
        return self.maps_head(self.back16(at16 + _doubled(back8))), self.facts_head(self.whole(at4))


class _Residual(nn.Module):
    """A block of ResNet, its parts named as in the published weights."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1, self.bn1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs)
        narrowing = (nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)) if stride > 1 else ()
        self.downsample = nn.Sequential(*narrowing)

    def forward(self, picture: Tensor) -> Tensor:
        return functional.relu(self.bn2(self.conv2(self.bn1(self.conv1(picture)).relu())) + self.downsample(picture))


class _ResNet(nn.Module):
    """The first three stages of ResNet-18. They are never trained, so they keep what they know of real things."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(_Residual(64, 64), _Residual(64, 64))
        self.layer2 = nn.Sequential(_Residual(64, 128), _Residual(128, 128))
        self.layer3 = nn.Sequential(_Residual(128, 256), _Residual(256, 256))
        self.requires_grad_(False).eval()

    def forward(self, views: Tensor) -> Tensor:
        stem = functional.max_pool2d(self.bn1(self.conv1(views)).relu(), 3, 2, 1)
        features: Tensor = self.layer3(self.layer2(self.layer1(stem)))
        return features


class Checker(nn.Module):
    """A score for each shape, and for no die."""

    def __init__(self) -> None:
        super().__init__()
        self.resnet = _ResNet()
        self.top = nn.Sequential(
            nn.Dropout(0.15), _layer(256, 128, size=1, padding=0), *(_layer(128, 128, padding=0) for _ in range(2))
        )
        self.head = nn.Conv2d(128, NOT_A_DIE + 1, 1)

    def start_from(self, resnet: Path) -> None:
        """`resnet` is a safetensors file of ResNet-18, trained on RGB photos."""
        published = load_file(resnet)
        published["conv1.weight"] = published["conv1.weight"].flip(1)
        self.resnet.load_state_dict({name: published[name] for name in self.resnet.state_dict()})

    def forward(self, views: Tensor) -> tuple[Tensor, ...]:
        return (self.head(functional.adaptive_avg_pool2d(self.top(self.resnet(views)), 1)),)


class _Wrapped(nn.Module):
    """A layer for which the last angle lies next to the first."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, size: tuple[int, int] = (3, 3)) -> None:
        super().__init__()
        self.before, self.after = size[0] // 2, (size[0] - 1) // 2
        self.layer = _layer(inputs, outputs, stride, size, (0, size[1] // 2))

    def forward(self, rings: Tensor) -> Tensor:
        wrapped: Tensor = self.layer(torch.cat([rings[:, :, -self.before :], rings, rings[:, :, : self.after]], 2))
        return wrapped


class FaceReader(nn.Module):
    """At each of twelve turns: a score for each face, and one for its being a die's face at all."""

    def __init__(self, width: int = 1) -> None:
        super().__init__()
        first, strokes, bends, parts, spokes, whole = (width * channels for channels in (16, 48, 80, 96, 112, 192))
        self.strokes = nn.Sequential(_Wrapped(3, first), _Wrapped(first, strokes, 2), _Wrapped(strokes, strokes))
        self.parts = nn.Sequential(
            _Wrapped(strokes, bends, 2), _Wrapped(bends, parts), _layer(parts, spokes, size=(1, 5), padding=0)
        )
        self.whole = nn.Sequential(_Wrapped(spokes, whole, size=(12, 1)), _layer(whole, whole, size=1, padding=0))
        # A face's score is its sign's plus its kind's, so that every kind's 7 teaches the same 7.
        signs = [(face.value, face.pips) for face in FACES]
        kinds = [face.kind for face in FACES]
        terms = [*sorted(set(signs)), *sorted(set(kinds)), None]
        sums = [[term in pair for term in terms] for pair in [*zip(signs, kinds, strict=True), (None,)]]
        self.head = nn.Conv2d(whole, len(terms), 1)
        self.sums = nn.Buffer(torch.tensor(sums).float().reshape(NO_FACE + 1, -1, 1, 1))
        self.die_head = nn.Conv2d(whole, 1, 1)

    def forward(self, views: Tensor) -> tuple[Tensor, ...]:
        whole = self.whole(self.parts(self.strokes(views)))
        return functional.conv2d(self.head(whole), self.sums), self.die_head(whole)


class TriangleReader(nn.Module):
    """The roll that one upright face of a d4 shows, at its apex or along its base."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _layer(3, 32, 2, size=4),
            _layer(32, 32),
            _layer(32, 64, 2),
            _layer(64, 64),
            _layer(64, 80, 2),
            _layer(80, 96, size=5, padding=0),
        )
        self.head = nn.Conv2d(96, 4, 1)

    def forward(self, views: Tensor) -> tuple[Tensor, ...]:
        return (self.head(self.body(views)),)
