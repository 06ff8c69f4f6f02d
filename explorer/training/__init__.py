"""The training loop and the run store."""
