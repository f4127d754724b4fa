"""Which function does the work of each of its tools."""

from psos.agents.tools.job import Tool

TOOLS: dict[str, Tool] = {}
