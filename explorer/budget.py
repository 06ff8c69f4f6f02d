"""What `tune` and `reproduce` do unless told otherwise. `--help` reads this, so it imports nothing."""

TRIALS = 12
SEEDS = 5
PARTS = ("models", "ablations", "sweeps")
