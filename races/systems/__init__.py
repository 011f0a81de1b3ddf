"""Each racing system as the site shows it, around its pure rules."""

from races.systems import flat, hazard, race_day

DISCIPLINES = {
    discipline.key: discipline for discipline in (race_day.DISCIPLINE, flat.DISCIPLINE, hazard.DISCIPLINE)
}
