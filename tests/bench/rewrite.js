/** The rewriter beside a bare parse of the same source by the same parser, and the script's size. */
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parse } from "meriyah";
import { Instrumenter } from "../../js-bridge/node/instrument.ts";
import { inRoot } from "../../scripts/paths.ts";
import { MORPHIR } from "../support/site.js";
import { interleave, median, ratios, spread, timed, verdict } from "./figures.js";

/** The worker, with its app's definitions repeated under other module names. */
function enlarged(source, copies) {
  const [from, to] = [source.indexOf("\nvar $elm$core$Basics$EQ"), source.lastIndexOf("\n_Platform_export(")];
  const more = Array.from({ length: copies - 1 }, (_, i) =>
    source.slice(from, to).replaceAll(/(\$\w+\$\w+\$)(?=[A-Z])/g, `$1Copy${i}$`),
  );
  return source.slice(0, to) + more.join("") + source.slice(to);
}

export default async function () {
  const worker = readFileSync(`${MORPHIR}/cli/Morphir.Elm.CLI.js`, "utf8");
  for (const source of [worker, enlarged(worker, 4)]) {
    const warm = new Instrumenter({});
    const edited = (round) =>
      Buffer.from(source.replace(/\$Name\$fromString = function \(\w+\) \{/, `$&var edit = ${round};`)).toString();
    // Reading a character makes V8 really join the pieces.
    const rewriting = (instrumenter, text) =>
      timed(() => instrumenter.instrument(text, "app").code.charCodeAt(source.length));
    const runners = {
      parse: () => timed(() => parse(source, { ranges: { start: true, end: true } })),
      whole: () => rewriting(new Instrumenter({}), source),
      edit: (round) => rewriting(warm, edited(round)),
    };
    await interleave(runners, 3);
    const times = await interleave(runners, 15);
    console.log(`${(source.length / 1e6).toFixed(1)} MB of Elm, a bare parse: ${spread(times.parse, " ms", 0)}`);
    for (const [name, title, target] of [
      ["whole", "rewriting it", 1.5],
      ["edit", "again after one edit", 0.3],
    ]) {
      const cost = ratios(times[name], times.parse);
      console.log(`  ${title}: ${spread(cost, "×")}, ${verdict(median(cost), target)}`);
    }
  }
  const kilobytes = Math.round(gzipSync(readFileSync(inRoot("dist/elm-impact.js"))).length / 1000);
  console.log(`dist/elm-impact.js: ${kilobytes} KB gzipped, ${verdict(kilobytes, 800)}`);
}
