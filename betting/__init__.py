"""Play-money betting at the true odds. It hangs on rooms and on the engine's events."""
