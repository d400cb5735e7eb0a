// Prints what the official TypeScript client gets from us: on stdio, given a command, or else at MEMPALACE_URL.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [command, ...args] = process.argv.slice(2);
const requestInit = { headers: { Authorization: `Bearer ${process.env.MEMPALACE_TOKEN}` } };
const client = new Client({ name: "typescript", version: "1" });
await client.connect(
  command
    ? new StdioClientTransport({ command, args, env: process.env })
    : new StreamableHTTPClientTransport(new URL("/mcp", process.env.MEMPALACE_URL), { requestInit }),
);
const call = (tool, given) => client.callTool({ name: `mempalace_${tool}`, arguments: given });
const { tools } = await client.listTools();
await call("kg_add", { subject: "R1", predicate: "in", object: "東京" });
const [found, failed] = await Promise.all([call("kg_query", { entity: "R1" }), call("kg_query", {})]);
console.log(JSON.stringify([tools.length, found.structuredContent.facts[0].object, failed.isError]));
await client.close();
