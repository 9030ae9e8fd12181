/** What `serve` passes on from a server that the test starts, and how. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { test } from "node:test";
import { deflateRawSync, deflateSync, brotliCompressSync, zstdCompressSync } from "node:zlib";
import { scratch } from "../support/cli.js";
import { mock, serve } from "../support/serving.js";

const AS_PAGE = { headers: { accept: "text/html" } };
const TAG = '<script src="/@elm-impact/elm-impact.js"></script>';

test("compressed and streamed pages get the tag after any BOM and doctype, and an abort reaches the server", async (t) => {
  const packers = {
    deflate: deflateSync,
    "deflate-raw": deflateRawSync,
    br: brotliCompressSync,
    zstd: zstdCompressSync,
  };
  let unfinished;
  const { origin } = await mock(t, (url, response) => {
    const name = url.pathname.slice(1);
    response.writeHead(200, {
      "content-type": "text/html",
      ...(packers[name] && { "content-encoding": name.split("-")[0] }),
    });
    if (packers[name]) response.end(packers[name]("\ufeff<!doctype html><p>größe"));
    else (unfinished = response).write("<!doctype html><p>first</p>");
  });
  const address = await serve(t, [origin]);
  for (const name in packers) {
    const bytes = await (await fetch(address + name, AS_PAGE)).arrayBuffer();
    assert.equal(Buffer.from(bytes).toString(), `\ufeff<!doctype html>${TAG}<p>größe`, name);
  }
  let early = "";
  for await (const chunk of (await fetch(`${address}stream`, AS_PAGE)).body)
    if ((early += Buffer.from(chunk)).includes("first")) break;
  assert.ok(early.includes(TAG));
  if (!unfinished.destroyed) await once(unfinished, "close");
  assert.equal(unfinished.writableFinished, false);
});

test("a self-signed certificate is refused with its cure, which works", async (t) => {
  const cwd = scratch();
  execFileSync("openssl", "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert".split(" "), {
    cwd,
    stdio: "pipe",
  });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(`${cwd}/${name}`));
  const server = createServer({ key, cert }, (_request, response) => response.end("private"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const textWith = async (...flags) =>
    (await fetch(await serve(t, [`https://127.0.0.1:${server.address().port}`, ...flags]))).text();
  assert.match(await textWith(), /not trusted. Pass --insecure/);
  assert.equal(await textWith("--insecure"), "private");
});
