from django.dispatch import Signal

horses_merged = Signal()
"""Sent with the `horse` that stays, for whatever other apps derive from its results."""

unbroken_imported = Signal()
"""Sent with the `club` and the `horse_ids` of the unbroken horses that a sheet has added."""
