"""What a run shows, as plain data."""
