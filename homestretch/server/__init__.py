"""How the site is served. `insides` lists what this relies on that its libraries do not promise."""
