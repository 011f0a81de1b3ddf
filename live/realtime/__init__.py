"""From a change to every spectator's socket."""
