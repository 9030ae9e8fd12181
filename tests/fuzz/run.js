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

const SEEDS = {
  ring: () => [],
  native: () => ["version-1", "version-1-coz", "version-2"].map((name) => itemsOf(file(`${name}.elmimpact`))),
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
