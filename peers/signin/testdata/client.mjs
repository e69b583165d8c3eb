// An MCP client that knows only the server's URL, which is its argument. It prints where to
// sign in, reads the code, and prints the result of a call.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [server, redirectUrl] = process.argv.slice(2);
const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => (kept.verifier = verifier),
  redirectToAuthorization: (url) => console.log(url.href),
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(server), { authProvider });
const newClient = () => new Client({ name: "test", version: "1" });

const first = newTransport();
await newClient().connect(first).catch((error) => {
  if (!(error instanceof UnauthorizedError)) throw error;
});
const [code] = await once(createInterface({ input: process.stdin }), "line");
await first.finishAuth(code);

const client = newClient();
await client.connect(newTransport());
console.log(JSON.stringify(await client.callTool({ name: "whoami", arguments: {} })));
await client.close();
