"""Stables, horses, riders and their history."""
