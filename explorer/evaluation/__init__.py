"""Ranking, metrics and the leak audit's verdict."""
