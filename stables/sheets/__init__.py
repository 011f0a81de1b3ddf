"""Spreadsheets in and out: reading one, planning its import, applying that, and exporting."""
