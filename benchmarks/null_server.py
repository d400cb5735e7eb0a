"""An MCP server that does nothing: the least that a call through the shim can cost."""

import json
import sys

if __name__ == "__main__":
    for line in sys.stdin:
        if "id" in (request := json.loads(line)):
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": {"content": [{"text": "{}"}]}}))
