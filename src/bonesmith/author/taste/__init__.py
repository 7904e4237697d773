"""Asking a person which motion is better, and fitting the answers."""
