const ID = ":id";
/** A number, a date, a UUID, a hash, or a long token with a digit in it. `v2` and `oauth2` are none. */
const LOOKS_LIKE_ID = /^\d[\d.-]*$|^(?=.*\d)([\da-f-]{8,}|[\w-]{16,})$|@|%40/i;
/** A place in a path that has had this many different words holds names of things, such as slugs. */
const MAX_WORDS = 24;
const MAX_SEGMENTS = 16;

type Tree = Map<string, Tree>;

/** Names a request by its route, as in `/items/:id`, so that all requests for items are one wait. */
export class Routes {
  private readonly hosts: Tree = new Map();

  /** The name has no credentials, query or fragment, which a profile never holds. */
  nameOf(url: URL | undefined, ownOrigin: string | undefined): string {
    if (!url?.protocol.startsWith("http")) return url?.protocol ?? "(bad URL)";
    const path = url.pathname
      .replace(/;[^/]*/g, "")
      .split("/", MAX_SEGMENTS)
      .slice(1);
    let tree = this.hosts;
    const step = (word: string): string => {
      const name = tree.has(word) || tree.size < MAX_WORDS ? word : ID;
      if (!tree.has(name)) tree.set(name, new Map());
      tree = tree.get(name)!;
      return name;
    };
    const host = step(url.origin === ownOrigin ? "" : url.host);
    // `17.json` keeps its ending.
    const words = path.map((word) =>
      word.replace(/^.*?(?=(\.[a-z]\w{0,4})?$)/is, (stem) => (LOOKS_LIKE_ID.test(stem) ? ID : stem)),
    );
    return [host, ...words.map(step)].join("/");
  }
}
