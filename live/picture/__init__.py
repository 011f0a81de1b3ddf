"""The picture that a shared link shows, drawn as plain SVG."""
