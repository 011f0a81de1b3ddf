"""A game told in chat: copied by hand, or sent to a club's Discord channel."""
