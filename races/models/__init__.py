from races.models.amendments import Amendment
from races.models.cards import Card, Entry, Race
from races.models.championships import Championship, Leg, Qualifier, Qualifying, Title
from races.models.courses import Course

__all__ = [
    "Amendment",
    "Card",
    "Championship",
    "Course",
    "Entry",
    "Leg",
    "Qualifier",
    "Qualifying",
    "Race",
    "Title",
]
