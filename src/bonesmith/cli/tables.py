from bonesmith.base.text import aligned, number

__all__ = ["aligned", "number"]
