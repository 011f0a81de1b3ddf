"""Each racing system as the site shows it, around its pure rules."""

from races.systems.base import AnyRacingSystem
from races.systems.flat import Flat
from races.systems.hazard import HazardRace
from races.systems.race_day import RaceDay

_ALL: list[AnyRacingSystem] = [RaceDay(), Flat(), HazardRace()]
RACING_SYSTEMS = {system.key: system for system in _ALL}
