"""The pixel-sprite workshop: forging, importing, rigging, posing and exporting."""
