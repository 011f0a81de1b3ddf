"""What a game asks for, and who answers. Nothing here knows Django or any one game."""
