"""What docs/performance.md reports. `make bench` runs it all."""
