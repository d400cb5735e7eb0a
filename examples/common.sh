# Shared by the shell examples: a palace to work in, and `call TOOL JSON` through the shim.
checkout=$(cd "$(dirname "$0")/.." && pwd)
: "${MCP_CALL:=$checkout/scripts/mcp-call.py}" "${MEMPALACE_MCP_SCRIPT:=$checkout/mempalace/mcp_server.py}"
PATH="$PATH:$checkout/.venv/bin"

if [ -z "${MEMPALACE_PALACE_PATH:-}" ]; then
  MEMPALACE_PALACE_PATH=$(mktemp -d)
  export MEMPALACE_PALACE_PATH
  unset MEMPALACE_URL
  trap 'mempalace stop >/dev/null; rm -rf "$MEMPALACE_PALACE_PATH"' EXIT
fi

step() { printf '\n== %s\n' "$1"; }
call() { python3 "$MCP_CALL" --text "python3 -u \"$MEMPALACE_MCP_SCRIPT\"" "mempalace_$1" "$2"; }
