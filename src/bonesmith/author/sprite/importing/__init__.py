"""Turning a picture into a sprite: its pixel grid, its background and its palette."""
