"""`pose clean`: from what a detector saw to motion that can drive a rig."""
