from stables.models.batch import Batch, ImportedRow, Upload
from stables.models.careers import Career, EarlierRecord
from stables.models.history import Kind, Result, Season, Tally
from stables.models.identity import Alias, Move
from stables.models.yard import Horse, Injury, Picture, Resident, Rider, Stable

__all__ = [
    "Alias",
    "Batch",
    "Career",
    "EarlierRecord",
    "Horse",
    "ImportedRow",
    "Injury",
    "Kind",
    "Move",
    "Picture",
    "Resident",
    "Result",
    "Rider",
    "Season",
    "Stable",
    "Tally",
    "Upload",
]
