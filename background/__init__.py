"""Work beside requests: what falls due, and what is too heavy for the server's own process."""
