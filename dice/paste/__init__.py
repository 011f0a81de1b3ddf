"""Dice as people type or paste them. `reader` finds the rolls in the text, and `placing` says whose they are."""
