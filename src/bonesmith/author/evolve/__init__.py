"""The search for a sprite's motion."""
