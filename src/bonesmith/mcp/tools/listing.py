"""Every tool by name, in the order of first use."""

from bonesmith.mcp.tools.files import Read, Write
from bonesmith.mcp.tools.looking import Check, Guide, Inspect, Lint, Measure, Render
from bonesmith.mcp.tools.making import Animate, Compile, Demo, Fit, Import, Parts, Pose
from bonesmith.mcp.tools.sprites import Sprite
from bonesmith.mcp.tools.tool import Tool

TOOLS: dict[str, type[Tool]] = {
    "guide": Guide,
    "demo": Demo,
    "parts": Parts,
    "import": Import,
    "animate": Animate,
    "pose": Pose,
    "fit": Fit,
    "build": Compile,
    "render": Render,
    "inspect": Inspect,
    "measure": Measure,
    "lint": Lint,
    "check": Check,
    "sprite": Sprite,
    "read": Read,
    "write": Write,
}
