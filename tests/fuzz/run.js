/** Fuzzes each reader and the ring decoder. Usage: run.js [SECONDS [TARGET...]]. Without seconds, a short seeded run. */
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { inRoot } from "../../scripts/paths.ts";

const SEEDED_RUNS = 3000;
const file = (name) => readFileSync(inRoot("tests/files", name));

/** The fuzzer adds the header and the checksum itself. */
function itemsOf(profile) {
  const version = profile[8];
  const chunks = [];
  for (let at = 12; at < profile.length; at += 8 + chunks.at(-1).length)
    chunks.push(profile.subarray(at + 8, at + 8 + profile.readUInt32LE(at)));
  if (version === 1) return Buffer.concat([Buffer.of(version), ...chunks]);
  const items = chunks.filter((chunk) => chunk.toString("latin1", 0, 4) === "PROF").map((chunk) => chunk.subarray(4));
  return Buffer.concat([Buffer.of(version), Buffer.from("PROF"), ...items]);
}

/** Short tapes, each with a few entries of a long one, or with secrets of every kind. */
function tapesOf([opening, , ...entries]) {
  const secrets = [
    { type: "edit", field: 1, value: "Hunter 2é" },
    { type: "event", field: 1, host: 1, event: "keydown" },
    { type: "read", host: 1, fields: { key: "a", keyCode: 65 } },
    {
      type: "reply",
      route: "GET //a:b@c/Hunter%202%C3%A9",
      fields: { headers: "cookie: a\r\n", response: '{"pin":12}' },
    },
    { type: "port", value: ["token", "Bearer eyJhbGciOiJub25lIn0.a.b", "s://a:b@c?code=12345678", "PRIVATE KEY-----"] },
  ].map((entry) => JSON.stringify(entry));
  const parts = [secrets, ...entries.flatMap((_, at) => (at % 8 === 0 ? [entries.slice(at, at + 8)] : []))];
  return parts.map((lines) => [opening, '{"type":"run","secretFields":[1]}', ...lines, ""].join("\n"));
}

const SEEDS = {
  ring: () => [],
  native: () => ["version-1", "version-1-coz", "version-2"].map((name) => itemsOf(file(`${name}.elmimpact`))),
  tape: () => tapesOf(String(file("version-1.elmtape")).split("\n")),
  trace: () => [file("trace.json"), file("samples.json")],
  browsers: () => ["firefox-raw.json", "firefox-processed.json", "safari.json"].map(file),
  cpuprofile: () => [file("nodes.cpuprofile"), file("head.cpuprofile")],
  speedscope: () => [file("two.speedscope.json")],
  collapsed: () => [file("stacks.folded")],
  coz: () => [file("lines.coz"), file("tabs.coz")],
};

const [seconds, ...chosen] = process.argv.slice(2);
for (const target of chosen.length > 0 ? chosen : Object.keys(SEEDS)) {
  if (!SEEDS[target]) throw new Error(`There is no target ${target}. Choose from: ${Object.keys(SEEDS).join(", ")}.`);
  const corpus = inRoot("build/fuzz", seconds ? target : "seeded");
  if (!seconds) rmSync(corpus, { recursive: true, force: true });
  mkdirSync(corpus, { recursive: true });
  SEEDS[target]().forEach((seed, i) => writeFileSync(`${corpus}/seed-${i}`, seed));
  const length = seconds ? [`-max_total_time=${seconds}`] : [`-runs=${SEEDED_RUNS}`, "-seed=1"];
  const { status, stderr } = spawnSync(
    inRoot("build/sanitize/tests/fuzz/fuzz"),
    [corpus, ...length, "-timeout=20", `-artifact_prefix=${corpus}-`],
    {
      env: { ...process.env, FUZZ_TARGET: target },
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    },
  );
  console.log(`${target}: ${status === 0 ? stderr.trim().split("\n").at(-1) : stderr.replace(/^#\d+\t.*\n/gm, "")}`);
  if (status !== 0) process.exitCode = 1;
}
