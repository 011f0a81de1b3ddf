from stables.models.batch import Batch, Upload
from stables.models.history import Kind, Result, Season, Tally
from stables.models.yard import Horse, Injury, Picture, Resident, Rider, Stable

__all__ = [
    "Batch",
    "Horse",
    "Injury",
    "Kind",
    "Picture",
    "Resident",
    "Result",
    "Rider",
    "Season",
    "Stable",
    "Tally",
    "Upload",
]
