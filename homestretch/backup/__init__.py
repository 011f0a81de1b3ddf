"""A whole installation in one file, which either database can load. See docs/backup.md."""
