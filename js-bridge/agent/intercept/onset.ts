/**
 * Notices that a compiled Elm file has begun to run, well before it exports its programs. A trap for `Elm` then need
 * only exist while that file runs, and at any other time `"Elm" in window` is as it would be without the profiler.
 *
 * Near its top, every compiled file has `F2(Math.atan2)`, which stores that function in a field of a new function. So
 * a getter waits for a read of `Math.atan2`, and a setter then tells Elm from any other code that reads it.
 */

/** The field that `F2` writes, and the one that elm-optimize-level-2 gives it. */
const FIELDS = ["f", "a2"];
/**
 * Adding the setter slows down the page's functions for a moment, and an animation may read `Math.atan2` in every
 * frame. After this many reads that were not Elm's, only those at the top level of a plain script are looked into.
 */
const MAX_FALSE_ALARMS = 3;

export const assign = (target: object, key: string, value: unknown): boolean =>
  Reflect.defineProperty(target, key, { value, configurable: true, enumerable: true, writable: true });

export const inPlainScript = (): boolean => typeof document !== "undefined" && document.currentScript !== null;

/** Reads are ignored while `isOwnCode`, since the profiler's copies of a file begin in the same way. */
export function watchForElm(isOwnCode: () => boolean, begins: () => void): void {
  let atan2: unknown = Reflect.get(Math, "atan2");
  let falseAlarms = 0;
  let isChecking = false;

  function stopChecking(): void {
    isChecking = false;
    for (const field of FIELDS) Reflect.deleteProperty(Function.prototype, field);
  }

  function check(): void {
    isChecking = true;
    const counts = !inPlainScript();
    for (const field of FIELDS) {
      Reflect.defineProperty(Function.prototype, field, {
        configurable: true,
        set(this: object, value: unknown) {
          assign(this, field, value);
          if (value !== atan2) return;
          stopChecking();
          begins();
        },
      });
    }
    void Promise.resolve().then(() => {
      if (isChecking && counts) falseAlarms++;
      stopChecking();
    });
  }

  Reflect.defineProperty(Math, "atan2", {
    configurable: true,
    get() {
      if (!isChecking && (falseAlarms < MAX_FALSE_ALARMS || inPlainScript()) && !isOwnCode()) check();
      return atan2;
    },
    set: (value: unknown) => void (atan2 = value),
  });
  // The getter has made V8 keep `Math` as a hash table, which slows every `Math.floor` five times. Enumerating an
  // object that inherits from it gives it its fast layout back.
  for (const key in Object.create(Math)) Reflect.has(Math, key);
}
