/** `elm-impact serve`, and servers for it to stand in front of. Both end with the test. */
import { once } from "node:events";
import { listen } from "../../scripts/static-server.ts";
import { CLI, startNode } from "./cli.js";

export const serve = (t, args, app) => startNode(t, [CLI, "serve", "--port", "0", ...args], /(?<= at )http:\S+/, app);

export async function mock(t, handle) {
  const { server, origin } = await listen(0, handle);
  t.after(() => server.close().closeAllConnections());
  return { server, origin };
}

export async function freePort() {
  const { server, origin } = await listen(0, () => undefined);
  await once(server.close(), "close");
  return new URL(origin).port;
}
