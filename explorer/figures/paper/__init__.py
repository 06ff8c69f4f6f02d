"""Figures for print. Each is laid out as a `Sheet` of marks, which Matplotlib then paints."""
