"""A game being played and watched. It knows no rule system by name."""
