"""The face for agents that choose their own tools: MCP over standard input and output."""
