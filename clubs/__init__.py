"""Accounts, clubs, roles and invitations."""
