"""Other ways to send a frame to a crowd. Each runs as a server of its own."""
