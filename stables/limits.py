"""The range of a Race Day bonus, which both the rules and the records hold to."""

LOWEST_BONUS = -3
HIGHEST_BONUS = 1_000_000
