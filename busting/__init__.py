"""Bronc busting and horseplay."""
