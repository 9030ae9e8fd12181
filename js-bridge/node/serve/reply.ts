import type { OutgoingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";

/** An answer from a folder or from another server, before anything is added to it. */
export interface Reply {
  status: number;
  /** With names in lower case. */
  headers: OutgoingHttpHeaders;
  body: Readable | string;
}

export const plainReply = (status: number, text: string): Reply => ({
  status,
  headers: { "content-type": "text/plain; charset=utf-8" },
  body: `${text}\n`,
});
