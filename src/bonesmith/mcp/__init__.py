"""The Model Context Protocol server: the jobs as tools, confined to one folder."""
