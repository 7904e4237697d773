"""The text formats of pixel sprites: drawings, rigs, motions, recipes and projects."""
