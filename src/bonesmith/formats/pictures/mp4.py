"""MP4, by piping frames to the user's ffmpeg."""

import shutil
import subprocess
import tempfile
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

from bonesmith.base.findings import Place, Refused
from bonesmith.formats.pictures import seal
from bonesmith.formats.pictures.codes import FFMPEG_FAILED, FFMPEG_MISSING
from bonesmith.formats.pictures.reel import Reel

_OTHER_FORMATS = "or choose --format webp, apng or gif"


def write_mp4(path: Path, reel: Reel) -> None:
    """An odd side gains one line of background, since players need even ones."""
    with tempfile.TemporaryFile(dir=path.parent) as log:
        status = _encode(_command(path, reel), reel, log.fileno())
        log.seek(0)
        said = log.read(4096).decode("utf-8", "replace").strip().partition("\n")[0]
    is_written = status == 0 and path.is_file()
    # First, so that a full disk is reported as one: there ffmpeg cannot even write its log.
    with path.open("ab") as file:
        file.write((8 + seal.LENGTH).to_bytes(4) + b"free")
    if not is_written:
        raise _failure(said or f"exit status {status}")
    seal.append_seal(path)


def _encode(command: list[str], reel: Reel, log: int) -> int:
    try:
        ffmpeg = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
    except OSError as error:
        raise _failure(error.strerror or "it cannot be started") from None
    # If it stops reading, its status and its log say why.
    with suppress(BrokenPipeError), ffmpeg:
        assert ffmpeg.stdin
        for frame in reel.frames():
            ffmpeg.stdin.write(frame.data)
    return ffmpeg.wait()


def _command(path: Path, reel: Reel) -> list[str]:
    program = shutil.which("ffmpeg")
    if program is None:
        message = "MP4 needs ffmpeg, and there is none on PATH"
        raise Refused(FFMPEG_MISSING.fail(message, Place(), fix=f"install ffmpeg, {_OTHER_FORMATS}"))
    rate = Fraction(reel.count / reel.seconds).limit_denominator(1001)
    even = f"{reel.width + reel.width % 2}:{reel.height + reel.height % 2}"
    filters = (
        f"pad={even}:0:0:0x{bytes(reel.background[:3]).hex()}",
        # Left alone, ffmpeg converts by BT.601 and tags nothing, and players then assume BT.709.
        "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp",
        "format=yuv420p",
        "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1",
    )
    source = f"-f rawvideo -pixel_format rgba -video_size {reel.width}x{reel.height} -framerate {rate} -i -"
    # No codec is named, so a build without x264 uses what it has. Each codec heeds one of the qualities.
    target = f"-vf {','.join(filters)} -crf 16 -q:v 2 -threads {reel.threads} -movflags +faststart -f mp4"
    return [program, "-loglevel", "error", *source.split(), *target.split(), f"file:{path}"]


def _failure(why: str) -> Refused:
    fix = f"check that `ffmpeg -encoders` lists libx264, {_OTHER_FORMATS}"
    return Refused(FFMPEG_FAILED.fail(f"ffmpeg failed: {why}", Place(), fix=fix))
