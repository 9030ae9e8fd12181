/** Runs in a page's worker, where it plays a tape's entries on a script. */
import { CountedBuild } from "../../js-bridge/lab/tape/builds.ts";
import { runsOf } from "../../js-bridge/lab/tape/cues.ts";
import { Player } from "../../js-bridge/lab/tape/player.ts";
import { Counting } from "../../js-bridge/rewrite/counting.ts";
import { scriptsIn } from "../../js-bridge/rewrite/script.ts";

/** For each input, the counts of each function. */
export function countsOf({ entries, source }) {
  const build = new CountedBuild(new Counting(), scriptsIn(source)[0]);
  const player = new Player(build, runsOf(entries)[0]);
  const counts = [];
  while (player.next()) counts.push(build.takeCounts());
  return counts;
}

globalThis.onmessage = ({ data }) => postMessage(countsOf(data));
