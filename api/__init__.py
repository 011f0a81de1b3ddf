"""The HTTP API. Each router is a thin caller of the services and selectors that the pages use."""
