"""Letting other devices reach a server on someone's own computer: over its Wi-Fi, or through a tunnel."""
