/** Under `run`, a file of the profile's name with this ending is there until a process or thread has saved. */
export const PENDING = ".pending";
