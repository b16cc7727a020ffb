"""A picture at the resolution that each step needs: coarse to find a lattice, fine to fold it."""

import copy
from dataclasses import dataclass, replace

import numpy as np

from escher101.reduction import block_means, channels_of, reduction
from escher101.robust.margins import inside_margins
from escher_ising.backend import Array, scipy_module

BLUR = 0.7  # pixels. Finer detail depends on how the pattern happens to fall on the pixel grid.
OVERVIEW = 400  # pixels along the side of the reduced picture in which the margins are found


@dataclass(frozen=True, eq=False)
class Level:
    """A part of the picture, reduced."""

    channels: Array  # (C, H, W) float32: one if the picture is grey, or three
    mask: Array  # (H, W) float32: 1 on the pattern; 0 on margins, gaps and the outermost pixels
    scale: int  # pixels of the picture along one pixel of the level
    corner: Array  # the picture's (row, column) at the level's pixel (0, 0)

    @property
    def middle(self) -> Array:
        return self.corner + self.scale * (np.array(self.mask.shape) - 1) / 2

    @property
    def variance(self) -> float:
        share = self.mask / (self.mask.sum() + 1e-6)
        means = (self.channels * share).sum(axis=(1, 2), keepdims=True)
        return float(((self.channels - means) ** 2 * share).sum())

    def blurred(self, sigma: float) -> "Level":
        ndimage = scipy_module(self.channels, "ndimage")
        blurred = ndimage.gaussian_filter(self.channels, (0, sigma, sigma), truncate=3)
        return replace(self, channels=blurred)

    def principal_channel(self) -> "Level":
        """The one mix of the channels that varies most."""
        if len(self.channels) == 1:
            return self
        sample = self.channels[:, ::3, ::3]
        changes = np.diff(sample, append=sample[..., -1:]).reshape(3, -1)
        mix = np.linalg.eigh(np.cov(changes)).eigenvectors[:, -1]
        mix = np.asarray(mix * np.sign(mix.sum() or 1), np.float32)
        return replace(self, channels=np.tensordot(mix, self.channels, 1)[None])

    def detail(self, share: float) -> "Level":
        """Without the light: less the mean, and at a more even contrast, over `share` of it."""
        ndimage = scipy_module(self.mask, "ndimage")
        width = 2 * max(round(share * np.sqrt(self.mask.size) / 2), 2) + 1
        cover = np.maximum(ndimage.uniform_filter(self.mask, width, mode="constant"), 1e-6)

        def local_mean(values: Array) -> Array:
            sums = ndimage.uniform_filter(values * self.mask, (1, width, width), mode="constant")
            return sums / cover

        detail = (self.channels - local_mean(self.channels)) * self.mask
        energy = abs(local_mean((detail**2).sum(axis=0, keepdims=True)))
        return replace(self, channels=detail / np.sqrt(energy + energy.mean() / 2 + 1e-12))

    def whitened(self) -> "Level":
        """With its strongest waves turned down, so that lamps or stripes do not hide the rest."""
        fft, ndimage = (scipy_module(self.mask, name) for name in ("fft", "ndimage"))
        spectra = fft.rfft2(self.channels)
        power = ndimage.gaussian_filter(
            (abs(spectra) ** 2).sum(axis=0), 1.5, mode=("wrap", "mirror")
        )
        gains = (power / (power.mean() + 1e-20) + 0.3) ** -0.25
        return replace(self, channels=fft.irfft2(spectra * gains, self.mask.shape) * self.mask)

    def read(self, rows: Array, columns: Array) -> tuple[Array, Array]:
        """The channels (C, ...) and the mask at these points of the picture, bilinearly."""
        height, width = self.mask.shape
        y = ((rows - float(self.corner[0])) / self.scale).clip(0, height - 1.01)
        x = ((columns - float(self.corner[1])) / self.scale).clip(0, width - 1.01)
        top, left = np.floor(y), np.floor(x)
        y, x, index = y - top, x - left, top.astype(np.intp) * width + left.astype(np.intp)

        def along_row(flat: Array) -> Array:
            first = flat.take(index)
            return first + x * (flat[1:].take(index) - first)

        def interpolated(flat: Array) -> Array:
            upper = along_row(flat)
            return upper + y * (along_row(flat[width:]) - upper)

        values = np.stack([interpolated(channel.ravel()) for channel in self.channels])
        return values, self.mask.take(index) * self.mask.ravel()[width + 1 :].take(index)


class Pyramid:
    """The levels of one picture, each made only once.

    `known` (H, W) is False where pixels are missing. `outlined` is given if the picture holds the
    outlines of one that was so many times larger: positions and lengths are those of the original.
    """

    def __init__(self, picture: Array, known: Array | None, has_margins: bool, outlined: int = 0):
        self._picture, self._known = picture, known
        self._unit, self.is_outlines = outlined or 1, outlined > 0
        self._levels: dict[tuple[int, ...], Level] = {}
        self._step = reduction(np.array(picture.shape[:2]), OVERVIEW)
        self._inside = np.ones(np.array(picture.shape[:2]) // self._step, dtype=bool)
        if has_margins:
            self._inside = inside_margins(channels_of(block_means(picture, self._step)))
        self.is_whole = bool(self._inside.all())
        rows, columns = (np.flatnonzero(self._inside.any(axis=axis)) for axis in (1, 0))
        self._start = self._step * np.array([rows[0], columns[0]])
        self._shape = self._step * np.array([rows[-1] + 1, columns[-1] + 1]) - self._start

    @property
    def shape(self) -> Array:
        """Of the pattern's bounding box."""
        return self._unit * self._shape

    @property
    def middle(self) -> Array:
        return self._unit * (self._start + self._shape / 2) - 0.5

    def corners(self, share: float) -> list["Pyramid"]:
        """Four pyramids, each of only one corner of this: `share` of it each way."""
        parts = [copy.copy(self) for _ in range(4)]
        for part, side in zip(parts, np.ndindex(2, 2), strict=True):
            part._shape = (share * self._shape).astype(int)
            part._start = self._start + side * (self._shape - part._shape)
        return parts

    def overview(self, side: int, share: float = 1) -> Level:
        """The middle `share` of the pattern's width, in about side × side pixels or fewer."""
        width = share * self.shape.max()
        return self.level(reduction(np.minimum(self.shape, width), side), width, self.middle)

    def level(self, scale: float, width: float, centre: Array) -> Level:
        """`width` pixels around the centre, reduced about `scale` times."""
        shape = np.minimum(self._shape, max(int(width / self._unit), 16))
        start = np.rint((centre + 0.5) / self._unit - shape / 2).astype(int)
        start = start.clip(self._start, self._start + self._shape - shape)
        factor = int(np.clip(round(scale / self._unit), 1, max(shape.min() // 8, 1)))
        key = (factor, *start.tolist(), *shape.tolist())
        if key not in self._levels:
            self._levels[key] = self._made(start + shape % factor // 2, shape // factor, factor)
        return self._levels[key]

    def _made(self, start: Array, shape: Array, factor: int) -> Level:
        part = tuple(map(slice, start.tolist(), (start + shape * factor).tolist()))
        rows, columns = (np.arange(s.start + factor // 2, s.stop, factor) for s in part)
        inside = self._inside.take(rows // self._step, 0).take(columns // self._step, 1)
        mask = np.zeros(shape, np.float32)  # a pixel next to a margin is blurred with it
        mask[1:-1, 1:-1] = inside[:-2, :-2] & inside[:-2, 2:] & inside[2:, :-2] & inside[2:, 2:]
        scale, corner = factor * self._unit, (start + factor / 2) * self._unit - 0.5

        def reduced(values: Array) -> Level:
            channels = channels_of(block_means(values, factor))
            return Level(channels, mask, scale, corner).blurred(BLUR)

        if self._known is None:
            return reduced(self._picture[part])
        # Missing pixels have no weight in the means: a small gap is filled, a large one masked.
        known = self._known[part].astype(np.float32)
        sums, (share,) = reduced((self._picture[part].T * known.T).T), reduced(known).channels
        channels = sums.channels / np.maximum(share, 1e-3)
        return replace(sums, channels=channels, mask=sums.mask * (share > 0.3))
