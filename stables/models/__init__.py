from stables.models.careers import Career, EarlierRecord
from stables.models.crests import Crest
from stables.models.horses import Horse, HorseOrRider, Injury, Picture, Rider, Stable
from stables.models.identity import Alias, Move
from stables.models.imports import Batch, ImportedRow, Upload
from stables.models.results import Kind, Result, Season, Tally

__all__ = [
    "Alias",
    "Batch",
    "Career",
    "Crest",
    "EarlierRecord",
    "Horse",
    "HorseOrRider",
    "ImportedRow",
    "Injury",
    "Kind",
    "Move",
    "Picture",
    "Result",
    "Rider",
    "Season",
    "Stable",
    "Tally",
    "Upload",
]
