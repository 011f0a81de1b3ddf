"""Racing: the rules, quick races, cards, the call and the odds."""
