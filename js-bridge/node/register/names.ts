/** Under `run`, a file of the profile's name with this ending is there until a process or thread has saved. */
export const PENDING = ".pending";
/** It is given this ending instead if the profile could not be written. */
export const FAILED = ".failed";
