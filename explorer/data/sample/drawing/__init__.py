"""Flat illustrations of garments and accessories, drawn with Pillow."""
