// An identity provider on loopback. It prints its issuer, and serves until its input ends.
// Its argument is the gateway's URL. Anyone signs in with any password, and is in "leads".
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const gateway = process.argv[2];
const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;

const provider = new Provider(issuer, {
  clients: [{ client_id: "helve", client_secret: "hush", redirect_uris: [`${gateway}/sign-in/callback`] }],
  scopes: ["openid", "mcp"],
  claims: { openid: ["sub"], groups: ["groups"] },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, groups: ["leads"] }) }),
  features: {
    registration: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_, audience) => ({ audience, scope: "mcp", accessTokenFormat: "jwt" }),
    },
  },
});
server.on("request", provider.callback());
console.log(issuer);
process.stdin.on("end", () => process.exit()).resume();
