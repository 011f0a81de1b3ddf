"""Styles, scripts and drawings, as the server hands them out."""
