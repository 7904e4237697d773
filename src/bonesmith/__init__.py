"""Make, check and play 2D character rigs without an editor."""

__version__ = "0.1.0"
