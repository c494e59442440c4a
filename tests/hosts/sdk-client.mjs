// Lists and calls every tool with the official MCP SDK's client, in the repository that it is started in.

import assert from "node:assert/strict";
import { createRequire } from "node:module";

const require = createRequire(`${process.argv[2]}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const calls = {
  decide: [{ what: "Keep prices in cents", why: "Floats round", paths: ["shop.py"] }, /Wrote decision/],
  trap: [{ name: "ledger-lock", symptom: "`ledger is locked`", cause: "A dead worker" }, /Wrote trap/],
  memory: [{ op: "remember", text: "Staging resets on Mondays" }, /Wrote fact/],
  handoff: [{ scope: "Coupons", done_when: "They expire", next: ["Add dates"] }, /Wrote handoff/],
  record: [{ summary: "Began the shop" }, /Wrote record/],
  search: [{ query: "why are prices whole cents?" }, /Keep prices in cents/],
  why: [{ path: "shop.py:1" }, /Keep prices in cents/],
  review: [{}, /Nothing to review|proposed: /],
  checkpoint: [{ task: "Add coupons", pending: ["Add dates"] }, /pending steps: 1/],
  compact_now: [{}, /\/compact/],
  mine: [{ op: "status" }, /\b0\b|[Nn]o /],
  deps: [{ op: "map", target: "total" }, /shop\.py/],
};

const client = new Client({ name: "flightwake-test", version: "1" });
await client.connect(new StdioClientTransport({ command: "git", args: ["flightwake", "mcp"] }));
try {
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name).sort(), Object.keys(calls).sort());
  for (const [name, [args, expected]] of Object.entries(calls)) {
    const result = await client.callTool({ name, arguments: args });
    assert.ok(!result.isError, `${name}: ${JSON.stringify(result)}`);
    assert.match(result.content[0].text, expected);
  }
} finally {
  await client.close();
}
