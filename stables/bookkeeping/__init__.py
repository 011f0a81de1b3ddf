"""Writes that keep results, totals and bonuses in step. Only services call them, holding the club's lock."""
