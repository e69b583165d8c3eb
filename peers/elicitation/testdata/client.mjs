// An MCP client that makes one call. It prints each question that it is asked, answers with
// the next line of its input, and prints the result. Its argument is its settings, as JSON.
import { once } from "node:events";
import { createInterface } from "node:readline";

const { version, mode, url, token, command, call } = JSON.parse(process.argv[2]);
const input = createInterface({ input: process.stdin });

async function load() {
  if (version === 2) {
    const sdk = await import("@modelcontextprotocol/client");
    const stdio = await import("@modelcontextprotocol/client/stdio");
    return { ...sdk, ...stdio, elicit: "elicitation/create", options: { versionNegotiation: { mode: { pin: "2026-07-28" } } } };
  }
  const files = ["client/index", "client/stdio", "client/streamableHttp", "types"];
  const sdk = Object.assign({}, ...(await Promise.all(files.map((file) => import(`@modelcontextprotocol/sdk/${file}.js`)))));
  return { ...sdk, elicit: sdk.ElicitRequestSchema };
}

const sdk = await load();
const client = new sdk.Client({ name: "test", version: "1" }, { capabilities: { elicitation: { [mode]: {} } }, ...sdk.options });
client.setRequestHandler(sdk.elicit, async ({ params }) => {
  console.log("asked", JSON.stringify(params));
  const [action] = await once(input, "line");
  return { action };
});
await client.connect(
  url
    ? new sdk.StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } })
    : new sdk.StdioClientTransport({ command: command[0], args: command.slice(1) }),
);
await client.listTools(); // so that it checks the result against the tool's schema
console.log("result", JSON.stringify(await client.callTool(call)));
await client.close();
process.exit();
