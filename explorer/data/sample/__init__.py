"""The sample dataset: a synthetic wardrobe with planted structure, made by seeded code."""

from .writing import write_sample

__all__ = ["write_sample"]
