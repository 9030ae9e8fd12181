import type { MainModule } from "#engine";
import { createEngine } from "engine:glue";
import wasm from "engine:wasm";
import { fromBase64, transformed } from "../../base/bytes.ts";
import { describe, Problem } from "../../base/problem.ts";

export type EngineModule = MainModule & { canvas?: HTMLCanvasElement };

export async function loadEngine(): Promise<EngineModule> {
  try {
    // Compiled first, so that a failure is a rejection here and not an error thrown at the page.
    const compiled = await WebAssembly.compile(await transformed(fromBase64(wasm), new DecompressionStream("gzip")));
    return await new Promise<EngineModule>((resolve, reject) => {
      createEngine({
        print: () => undefined,
        printErr: () => undefined,
        instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) {
          WebAssembly.instantiate(compiled, imports).then(done).catch(reject);
        },
      }).then(resolve, reject);
    });
  } catch (error) {
    throw new Problem(
      `The profiler's WebAssembly could not be loaded (${describe(error).slice(0, 120)}).`,
      "If the page has a Content Security Policy, allow 'wasm-unsafe-eval' in script-src for your dev build.",
    );
  }
}
