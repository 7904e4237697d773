"""A font of capitals, 5 dots by 7."""

import unicodedata
from functools import lru_cache

from bonesmith.play.stage.view.paint import WHITE, Colour, Picture, blank, enlarged, outlined

# A character, then its seven rows, each five bits as one digit in base 32.
_TABLE = """
    Aehhvhhh Buhhuhhu Cehggghe Duhhhhhu Evgguggv Fvgguggg Gehgnhhf Hhhhvhhh Ie44444e J72222ic Khikokih
    Lggggggv Mhrllhhh Nhhpljhh Oehhhhhe Puhhuggg Qehhhlid Ruhhukih Sfgge11u Tv444444 Uhhhhhhe Vhhhhha4
    Whhhllla Xhha4ahh Yhhha444 Zv1248gv 0ehjlphe 14c4444e 2eh1248v 3v2421he 426aiv22 5vgu11he 668guhhe
    7v124888 8ehhehhe 9ehhf12c +044v440 -000v000 /11248gg :0440440 .0000044 ,0000448 !4444404 ?eh12404
    '4480000 *00ha4ah
"""
_GLYPHS = {entry[0]: [int(row, 32) for row in entry[1:]] for entry in _TABLE.split()}
_ADVANCE = 6


@lru_cache(256)
def lettered(text: str, dot: int, colour: Colour = WHITE) -> Picture:
    """Outlined. Accents are dropped, and any other character that the font lacks is a space."""
    letters = [
        each for each in unicodedata.normalize("NFKD", text.upper()) if not unicodedata.combining(each)
    ]
    picture = blank(_ADVANCE * len(letters) - 1, 7)
    for place, letter in enumerate(letters):
        for y, bits in enumerate(_GLYPHS.get(letter, ())):
            for x in range(5):
                if bits & 16 >> x:
                    picture.putpixel((_ADVANCE * place + x, y), (*colour, 255))
    return enlarged(outlined(picture), dot)
