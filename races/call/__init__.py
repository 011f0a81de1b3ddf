"""The call: commentary made from what really happened."""
