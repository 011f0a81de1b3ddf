"""Chances of winning."""
