"""What the product does, in terms of drawers and facts. No SQL, and nothing of MCP."""
