"""The verbs of `bonesmith sprite`, one module each."""
