"""A club's racing: putting on cards, taking entries, running the races and recording them."""
