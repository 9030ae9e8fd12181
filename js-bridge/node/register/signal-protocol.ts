/** What passes between `signals.ts` and its thread. */

export const SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP"] as const;

/** The words of the memory that the two share. */
export const Word = { OrdersDone: 0, Ending: 1 } as const;
export const Ending = { No: 0, Asked: 1, Saving: 2, Saved: 3 } as const;

/** The name of a symbol on `process`, under which the main thread has a function that saves in the middle of a task. */
export const SAVE_NOW = "elm-impact save now";
