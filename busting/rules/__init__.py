"""The rules of bronc busting and horseplay, as pure functions."""
