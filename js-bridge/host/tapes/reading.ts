/** From a tape's file to its runs. */
import { type Cues, runsOf } from "../../lab/tape/cues.ts";
import type { Taped } from "../../protocol/tape.ts";
import { contentsOf, type Source } from "../contents.ts";
import type { EngineModule } from "../engine/load.ts";

export async function readTape(module: EngineModule, source: Source): Promise<Cues[]> {
  const most = module.maxTapeBytes();
  if ((source.size ?? 0) > most)
    throw new Error(`It is larger than ${most / 2 ** 20} MB, which is the limit for a tape.`);
  const reading = new module.TapeReading();
  try {
    const parts: string[] = [];
    for await (const piece of contentsOf(source, () => undefined)) {
      reading.room(piece.length).set(piece);
      parts.push(reading.feed());
      if (reading.failure()) break;
    }
    reading.finish();
    if (reading.failure()) throw new Error(reading.failure());
    return runsOf(parts.flatMap((part) => JSON.parse(part) as Taped[]));
  } finally {
    reading.delete();
  }
}
