"""Findings of the pixel-sprite workshop."""
