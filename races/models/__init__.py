from races.models.cards import Card, Entry, Race
from races.models.courses import Course

__all__ = ["Card", "Course", "Entry", "Race"]
