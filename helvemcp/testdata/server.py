"""An ordinary server, as people write them with Python's mcp package."""

import sys

from mcp.server.fastmcp import FastMCP

server = FastMCP("notes", host="127.0.0.1", port=int(sys.argv[2]), log_level="WARNING")


@server.tool()
def greet(name: str) -> str:
    """Greets someone."""
    return f"Hello, {name}"


@server.tool()
def primes() -> list[int]:
    """Lists a few primes."""
    return [2, 3, 5]


server.run(sys.argv[1])
