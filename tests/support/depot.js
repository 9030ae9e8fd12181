/** `Depot`, with any amount of data that is made by one rule. */
import path from "node:path";
import { appPage, FIXTURES } from "./site.js";
import { click } from "./suite.js";

export const depotFile = (mode = "dev") => path.join(FIXTURES, `Depot.${mode}.js`);

/** Each button, with the action that it is. A page or a list is closed again after it. */
export const BUTTONS = {
  sum: "Summed",
  sort: "Sorted",
  index: "Indexed",
  dedupe: "Deduped",
  join: "Joined",
  page: "Paged",
  list: "Listed",
  recurse: "Recursed",
  check: "Checked",
};

function dataOf(size) {
  let seed = 7;
  const below = (most) => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * most);
  const customers = Array.from({ length: size / 2 }, (_, id) => ({ id, isAbroad: id % 3 === 0 }));
  const orders = Array.from({ length: size }, (_, id) => ({
    id,
    customerId: below(customers.length),
    cents: below(100_000),
    code: `MARKER${100_000 + below(900_000)}`,
  }));
  return { customers, orders };
}

export function depotPage(size, options) {
  const { customers, orders } = dataOf(size);
  const after = `app.ports.customers.send(${JSON.stringify(customers)});`;
  return appPage("Depot", { flags: { shop: { orders } }, after, ...options });
}

export async function useDepot(page, buttons = Object.keys(BUTTONS), times = 1) {
  for (const name of buttons) {
    for (let i = 0; i < times; i++) {
      await click(page, `#${name}`);
      if (name === "list") await click(page, ".order:last-child");
      if (name === "page" || name === "list") await click(page, "#close");
    }
  }
}
