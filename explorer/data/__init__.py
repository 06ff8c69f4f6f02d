"""Datasets, splits and features."""
