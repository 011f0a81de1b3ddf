"""The project: settings, addresses, the server and the `homestretch` command."""
