"""The club API: thin callers of the services and selectors that the pages use."""
