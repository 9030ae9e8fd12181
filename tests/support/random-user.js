/** Uses several versions of an app in the same random way, and checks after each step that nobody could tell them apart. */
import assert from "node:assert/strict";
import { nextFrame } from "./suite.js";

const CONTROLS = "button, input";
/** Those at the top of the page, and the first rows of a list. */
const MAX_CONTROLS = 7;
const TEXTS = ["abc", "0", "7", "45", "x9", ""];

/** All that the user and the page's scripts can see of the app. */
async function stateOf(page) {
  const seen = await page.evaluate((selector) => {
    const controls = [...document.querySelectorAll(selector)];
    return {
      dom: document.body.firstElementChild.outerHTML,
      fields: controls.map(({ value, checked }) => [value, checked]),
      focus: controls.indexOf(document.activeElement),
      sent: window.sent,
    };
  }, CONTROLS);
  return { ...seen, errors: page.errors.splice(0).map(({ message }) => message.split("\n")[0]) };
}

/** `pages` are by their names, and the first is the one to agree with. */
export async function useAtRandom(pages, seed, steps) {
  let state = seed;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  const [[, plain], ...others] = Object.entries(pages);
  const story = [];
  const onAll = async (what, act) => {
    story.push(what);
    for (const page of Object.values(pages)) await act(page).then(() => nextFrame(page));
    const expected = await stateOf(plain);
    for (const [name, page] of others) {
      const found = await stateOf(page);
      const differs = Object.keys(expected).filter(
        (key) => JSON.stringify(found[key]) !== JSON.stringify(expected[key]),
      );
      assert.deepEqual(differs, [], `the ${name} app differs in ${differs.join()} after: ${story.join(", ")}`);
    }
  };
  for (const page of Object.values(pages)) {
    await page.evaluate(() => {
      window.sent = [];
      for (const port of Object.values(app.ports ?? {})) port.subscribe?.((value) => window.sent.push(value));
    });
  }
  const types = await plain.$$eval(CONTROLS, (all, most) => all.slice(0, most).map(({ type }) => type), MAX_CONTROLS);
  // Each control has its turn before any is picked at random.
  for (let step = 0; step < types.length + steps; step++) {
    const at = step < types.length ? step : below(types.length);
    const control = (page) =>
      page.evaluateHandle((selector, i) => document.querySelectorAll(selector)[i], CONTROLS, at);
    await onAll(`click ${at}`, async (page) => (await control(page)).click({ count: types[at] === "text" ? 3 : 1 }));
    if (types[at] !== "text") continue;
    const text = TEXTS[step < types.length ? 0 : below(TEXTS.length)];
    for (const key of text ? text : ["Backspace"]) await onAll(key, (page) => page.keyboard.press(key));
  }
}
