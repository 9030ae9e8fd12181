/** A loopback server for pages that tests make up, and a way to open them. */
import { setTimeout as sleep } from "node:timers/promises";
import { lookup } from "mrmime";
import { ISOLATION_HEADERS } from "../../js-bridge/node/isolation.ts";
import { CACHE, inRoot } from "../../scripts/paths.ts";
import { listen, sendFile } from "../../scripts/static-server.ts";

export const TAG = '<script src="/dist/elm-impact.js"></script>';
export const MORPHIR = `${CACHE}/packages/morphir-elm-2.100.0/package`;
export const DOC_PREVIEW = `${CACHE}/packages/elm-doc-preview-6.0.1/package`;
export const FIXTURES = inRoot("build/fixtures");

const FOLDERS = {
  dist: inRoot("dist"),
  elm: FIXTURES,
  morphir: MORPHIR,
  "doc-preview": DOC_PREVIEW,
  speedscope: inRoot("tests/setups/node_modules/speedscope/dist/release"),
};

/** A page that starts one of the programs of `tests/fixtures` as `window.app`. */
export function appPage(name, { mode = "dev", tag = TAG, flags = null, head = "", after = "" } = {}) {
  return `<!doctype html><html><head><meta charset="utf-8">${tag}${head}</head><body><div id="app"></div>
<script src="/elm/${name}.${mode}.js"></script>
<script>window.app = Elm.${name}.init({ node: document.getElementById("app"), flags: ${JSON.stringify(flags)} });${after}</script>`;
}

export async function startSite() {
  const routes = new Map();
  let pages = 0;
  const { server, origin } = await listen(0, async (url, response) => {
    const route = routes.get(url.pathname);
    if (route) {
      if (route.delay) await sleep(route.delay);
      return response
        .writeHead(route.status ?? 200, {
          "Content-Type": route.type ?? `${lookup(url.pathname) ?? "text/plain"}; charset=utf-8`,
          ...route.headers,
        })
        .end(typeof route.body === "function" ? route.body() : route.body);
    }
    const [, folder, rest] = /^\/([^/]*)(.*)$/.exec(url.pathname);
    return FOLDERS[folder] ? sendFile(FOLDERS[folder], rest, response) : response.writeHead(204).end();
  });

  /** Opens a path or an address in a new, clean context. The page's `logs` and `errors` collect what it prints and throws. */
  async function visit(browser, pathname, { viewport, prepare, ready = true } = {}) {
    const context = await browser.createBrowserContext();
    const page = await context.newPage();
    let closing;
    Object.assign(page, { logs: [], errors: [], close: () => (closing ??= context.close()) });
    page.on("console", (message) => page.logs.push(message.text()));
    page.on("pageerror", (error) => page.errors.push(error));
    if (process.env.VERBOSE) page.on("console", (line) => console.error(line.text())).on("pageerror", console.error);
    if (viewport) await page.setViewport(viewport);
    await prepare?.(page);
    await page.goto(new URL(pathname, origin).href);
    if (ready) await page.evaluate(() => window.ElmImpact?.ready);
    return page;
  }

  return {
    origin,
    visit,
    route: (pathname, body, options = {}) => routes.set(pathname, { body, ...options }),
    open(browser, html, { isolated = false, headers = {}, pathname = `/page-${++pages}.html`, ...options } = {}) {
      routes.set(pathname, {
        body: html,
        type: "text/html; charset=utf-8",
        headers: { ...(isolated && ISOLATION_HEADERS), ...headers },
      });
      return visit(browser, pathname, options);
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
