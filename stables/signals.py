from django.dispatch import Signal

horses_merged = Signal()
"""Sent with the `horse` that stays, for whatever other apps derive from its results."""
