/**
 * Keeps the app's data out of a profile. No pattern can tell a secret from a name, so a word from outside, such as a
 * part of a URL, is kept only if the app's Elm code holds it as text. Any other becomes a placeholder.
 */
import type { ElmFile } from "../../protocol/hooks.ts";
import { wordsIn } from "../../rewrite/words.ts";

const ID = ":id";
const MAX_SEGMENTS = 16;
/** Any code holds a few numbers as text, and `/users/1` is no other route than `/users/17`. */
const NUMBER = /^[\d.-]+$/;
const METHOD = /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/i;
const OTHER_SCHEME = /^(data|blob|file):$/;

export class Vocabulary {
  private readonly words = new Set<string>();
  /** Searching a file takes some milliseconds, so it waits until a word is asked for. */
  private readonly unread = new Set<ElmFile>();

  /** Of all the words in some code. */
  static of(code: string): Vocabulary {
    const vocabulary = new Vocabulary();
    for (const word of wordsIn(code)) vocabulary.words.add(word);
    return vocabulary;
  }

  add(file: ElmFile): void {
    this.unread.add(file);
  }

  has(word: string): boolean {
    for (const { words, source = "", manifest } of this.unread)
      for (const one of words ?? wordsIn(source.slice(manifest.body.start, manifest.body.end))) this.words.add(one);
    this.unread.clear();
    return this.words.has(word);
  }

  /** A page, or a server's event stream, can make up a type. */
  eventType(type: string): string {
    return `on${type}` in globalThis || this.has(type) ? type : "event";
  }

  /** `GET /api/users/:id/orders`, so that all requests for orders are one wait. Without a `url`, it was malformed. */
  request(method: string, url: URL | undefined, ownOrigin: string | undefined): string {
    return `${METHOD.test(method) || this.has(method) ? method : ":method"} ${this.route(url, ownOrigin)}`;
  }

  private route(url: URL | undefined, ownOrigin: string | undefined): string {
    if (!url?.protocol.startsWith("http")) return url && OTHER_SCHEME.test(url.protocol) ? url.protocol : "(bad URL)";
    const host = url.origin === ownOrigin ? "" : ([url.host, url.hostname].find((one) => this.has(one)) ?? ":host");
    const segments = url.pathname
      .replace(/;[^/]*/g, "")
      .split("/", MAX_SEGMENTS)
      .slice(1);
    return [host, ...segments.map((segment) => this.segment(segment))].join("/");
  }

  /** `17.json` keeps its ending, if the code holds `.json`. */
  private segment(text: string): string {
    const decoded = new URLSearchParams(`word=${text}`).get("word")!;
    if (!text || (!NUMBER.test(text) && (this.has(text) || (this.has(decoded) && !text.includes("&"))))) return text;
    const [ending = ""] = /\.[a-z]\w*$/i.exec(text) ?? [];
    return this.has(ending) ? ID + ending : ID;
  }
}
