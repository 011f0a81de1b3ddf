"""One engine for every game system: a game's state, the transaction that changes it, and its public view."""
