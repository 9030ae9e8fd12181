/** The globals that a played build sees in place of the real ones. Nothing in them reaches outside the player. */
import { Listened, nodesIn, PlayedElement, PlayedNode, PlayedText, Screen } from "./dom.ts";
import { PlayedFile } from "./hosts.ts";
import type { Waits } from "./waits.ts";

const DOCUMENT_FRAGMENT = 11;
const METHOD = /^[\w!#$%&'*+.^`|~-]+$/;
/** Each engine words this in its own way, and the text reaches Elm. */
const NOT_JSON = "Unexpected text in JSON";
/** The kernel has no use for these, and neither may anything that a tool has put beside it. */
const HIDDEN = "self global process require fetch WebSocket EventSource Worker importScripts hljs Element FileList";

/** For comparing what two builds send. */
export const describeValue = (value: unknown): string =>
  JSON.stringify(value ?? null, (_, part: unknown) =>
    ArrayBuffer.isView(part) ? new Uint8Array(part.buffer, part.byteOffset, part.byteLength).join() : part,
  );

/** A `Blob` or a `FormData`. */
class Parts {
  readonly parts: unknown[];

  constructor(...parts: unknown[]) {
    this.parts = parts;
  }

  append(...part: unknown[]): void {
    this.parts.push(part);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new SyntaxError(NOT_JSON);
  }
}

export class PlayedPage {
  readonly screen = new Screen();
  readonly document = new Listened();
  readonly window = new Listened();
  /** By program, a node around its root. Elm may replace the root itself. */
  readonly holders: PlayedNode[] = [];
  href = "about:blank";
  private readonly waits: Waits;
  private readonly base: string;

  /** `base` is that of a `<base>` tag, if there was one. */
  constructor(waits: Waits, base: string) {
    this.waits = waits;
    this.base = base;
    Object.assign(this.document, { body: new PlayedElement(this.screen, "body") });
    this.screen.resolve = (url) => (URL.canParse(url, base || this.href) ? this.urlOf(url).href : url);
  }

  get title(): string {
    return String(Reflect.get(this.document, "title"));
  }

  rootOf(program: number): PlayedNode | undefined {
    return this.holders[program - 1]?.firstChild ?? undefined;
  }

  /** Returns the node that the next program takes over. */
  addProgram(root: PlayedNode): PlayedNode {
    const holder = new PlayedElement(this.screen, "html");
    this.holders.push(holder);
    if (root.localName === "body") Object.assign(this.document, { body: root });
    return holder.appendChild(root);
  }

  elementWithId(id: string): PlayedElement | undefined {
    for (const holder of this.holders)
      for (const node of nodesIn(holder))
        if (node instanceof PlayedElement && node.$facts.get("id") === id) return node;
    return undefined;
  }

  globals(): Record<string, unknown> {
    const { screen, waits, document, window } = this;
    const navigate = (what: string): void => screen.command("Browser.Navigation", what);
    const location = Object.defineProperty({ reload: () => navigate("reload") }, "href", { get: () => this.href });
    const goTo = (how: string) => (_state: unknown, _title: string, url: string) => {
      this.href = this.urlOf(url).href;
      navigate(`${how} ${this.href}`);
    };
    const navigator = { userAgent: "" };
    const nothing = (): void => undefined;
    const cancel = (id: number): void => waits.cancel(id);
    Object.assign(document, {
      title: "",
      hidden: false,
      location,
      documentElement: {},
      createElement: (tag: string) => new PlayedElement(screen, tag),
      createElementNS: (namespace: string, tag: string) => new PlayedElement(screen, tag, namespace),
      createTextNode: (text: string) => new PlayedText(screen, text),
      createDocumentFragment: () => new PlayedNode(screen, DOCUMENT_FRAGMENT),
      getElementById: (id: string) => this.elementWithId(id) ?? null,
    });
    Object.assign(window, {
      navigator,
      scroll: (...to: number[]) => screen.command("Browser.Dom", `scroll ${to.join()}`),
    });
    Object.defineProperty(window, "location", { get: () => location, set: (url: string) => navigate(`load ${url}`) });
    return {
      ...Object.fromEntries(HIDDEN.split(" ").map((name) => [name, undefined])),
      document,
      window,
      // elm-watch's kernel keeps a value there during `init`.
      globalThis: window,
      location,
      navigator,
      history: {
        pushState: goTo("push"),
        replaceState: goTo("replace"),
        go: (steps: number) => navigate(`go ${steps}`),
      },
      setTimeout(callback: () => void, delay: number) {
        if (!waits.sleeper) screen.command("Process.sleep", String(delay));
        return waits.setTimer(callback, delay, false);
      },
      setInterval: (callback: () => void, delay: number) => waits.setTimer(callback, delay, true),
      requestAnimationFrame: (callback: () => void) => waits.askForFrame(callback),
      clearTimeout: cancel,
      clearInterval: cancel,
      cancelAnimationFrame: cancel,
      XMLHttpRequest: this.requestClass(),
      FileReader: this.readerClass(),
      Image: Listened,
      File: PlayedFile,
      Blob: Parts,
      FormData: Parts,
      MouseEvent: Parts,
      URL: { createObjectURL: (blob: Parts) => `blob:${describeValue(blob)}`, revokeObjectURL: nothing },
      JSON: { parse: parseJson, stringify: JSON.stringify },
      // Markdown picks at random how to write an e-mail address.
      Math: Object.assign(Object.create(Math) as object, { random: () => 0 }),
      console: { log: nothing, warn: nothing, error: nothing },
      module: {},
      scope: {},
    };
  }

  private urlOf(url: string): URL {
    return new URL(url, this.base || this.href);
  }

  private requestClass(): unknown {
    const { screen, waits } = this;
    const urlOf = (url: string): URL => this.urlOf(url);
    return class extends Listened {
      readonly upload = new Listened();
      readonly sent: unknown[] = [];
      url = "";
      headers = "";
      response: unknown;
      redirection: string | undefined;
      timeout = 0;
      responseType = "";
      withCredentials = false;

      get responseText(): unknown {
        return this.response;
      }

      get responseURL(): string {
        return this.redirection ?? this.url;
      }

      open(method: string, url: string): void {
        try {
          if (!METHOD.test(method)) throw new SyntaxError("That is no method.");
          this.url = Object.assign(urlOf(url), { hash: "" }).href;
          this.sent.push(method, url);
        } catch (error) {
          waits.dropSource(this);
          throw error;
        }
      }

      setRequestHeader(...header: string[]): void {
        this.sent.push(header);
      }

      send(body: unknown): void {
        const { sent, timeout, responseType, withCredentials } = this;
        screen.command("Http", describeValue([...sent, body, timeout, responseType, withCredentials]));
      }

      abort(): void {
        waits.dropSource(this);
        screen.command("Http", `cancel ${this.url}`);
      }

      getAllResponseHeaders(): string {
        return this.headers;
      }
    };
  }

  private readerClass(): unknown {
    const { screen, waits } = this;
    const read = (how: string) => (file: PlayedFile) => screen.command("File", `read ${String(file.name)} as ${how}`);
    return class extends Listened {
      readonly readAsText = read("text");
      readonly readAsArrayBuffer = read("bytes");
      readonly readAsDataURL = read("a URL");

      abort(): void {
        waits.dropSource(this);
      }
    };
  }
}
