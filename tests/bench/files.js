/** `elm-impact report` on large traces, beside a Node process that only reads the file and calls JSON.parse. */
import { execFileSync } from "node:child_process";
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { CLI, scratch } from "../support/cli.js";
import { interleave, median, ratios, spread, timed, verdict } from "./figures.js";

/** Nests of ten, each written innermost first, as a tracer does. */
function writeTrace(file, spans) {
  const output = openSync(file, "w");
  for (let first = 0; first < spans; first += 100_000) {
    const events = Array.from({ length: 100_000 }, (_, i) => {
      const [nest, inset] = [Math.floor((first + i) / 10), 9 - (i % 10)];
      return `{"name":"Module${nest % 20}.f${(nest + inset * 37) % 500}","ph":"X","pid":1,"tid":1,"ts":${nest * 40 + inset}.25,"dur":${30 - 2 * inset}}`;
    });
    writeFileSync(output, (first === 0 ? "[" : ",") + events.join(",\n"));
  }
  writeFileSync(output, "]");
  closeSync(output);
}

export default async function () {
  const [small, large] = ["small.json", "large.json"].map((name) => path.join(scratch(), name));
  writeTrace(small, 1e6);
  writeTrace(large, 1e7);
  const node = (...args) => timed(() => execFileSync(process.execPath, args));
  const runners = {
    parse: () => node("-e", "JSON.parse(fs.readFileSync(process.argv[1], 'utf8'))", small),
    small: () => node(CLI, "report", small),
    large: () => node(CLI, "report", large),
  };
  const times = await interleave(runners, 5);
  const cost = ratios(times.small, times.parse);
  console.log(
    `A million spans: ${spread(times.small, " ms", 0)}, which is ${spread(cost, "×")} JSON.parse, ${verdict(median(cost), 1)}`,
  );
  console.log(
    `Ten million: ${spread(times.large, " ms", 0)}, which is ${spread(ratios(times.large, times.small), "×", 1)} a million`,
  );
  rmSync(large);
}
