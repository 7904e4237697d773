"""Each main job as one function, which the command line, the MCP server and scripts all call."""
