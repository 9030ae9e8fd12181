/** The engine's build output, which `scripts/build.ts` puts in the bundle. */
declare module "engine:wasm" {
  /** Gzipped, in base64. */
  const wasm: string;
  export default wasm;
}

declare module "engine:glue" {
  import type { MainModule } from "#engine";

  export function createEngine(options: object): Promise<MainModule>;
  /** Changes what Emscripten's code takes for `window` and `document`. */
  export function setWindow(window: Window): void;
}
