"""One tile on its own, in every legal surrounding at once: a model of each puzzle's rules cut at the seams."""

from __future__ import annotations

from gadgets import TileSet, stamper_for
from reductions.proof.local.base import LocalModel
from reductions.proof.local.fivecells import FiveCellsModel
from reductions.proof.local.kakuro import KakuroModel
from reductions.proof.local.lits import LitsModel
from reductions.proof.local.norinori import NorinoriModel
from reductions.proof.local.nurikabe import NurikabeModel

_MODELS: dict[str, type[LocalModel]] = {
    "nurikabe": NurikabeModel,
    "kakuro": KakuroModel,
    "norinori": NorinoriModel,
    "lits": LitsModel,
    "fivecells": FiveCellsModel,
}


def local_model(tiles: TileSet) -> LocalModel:
    stamper = stamper_for(tiles)
    return _MODELS[tiles.puzzle](stamper)
