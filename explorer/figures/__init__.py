"""Drawings of that data."""
