/** Drives the overlay as a person would: by finding a text on the screen, and using the mouse on it. */
import { setTimeout as sleep } from "node:timers/promises";

const TIMEOUT_MS = 20_000;

const matches = (text, wanted) => (typeof wanted === "string" ? text === wanted : wanted.test(text));

const HEADINGS = {
  Timeline: ["Flame chart", "Messages", "Traffic"],
  Code: ["Flame graph", "Functions", "Source", "Lazy"],
};

export class Overlay {
  constructor(page) {
    this.page = page;
  }

  /** With `null` it opens on the panel that it would for a user. */
  static async show(page, panel = "impact") {
    await page.evaluate(
      (given) => (given ? ElmImpact.select({ ...ElmImpact.view(), panel: given }) : ElmImpact.show()),
      panel,
    );
    const overlay = new Overlay(page);
    await overlay.find("elm-impact");
    return overlay;
  }

  /** What is in view once drawing has settled, or after a while if the app keeps it busy. */
  async items() {
    for (let tries = 0; ; tries++) {
      const { settled, texts } = await this.page.evaluate(() => ElmImpact.overlay());
      if (settled || tries > 60) return texts;
      await sleep(15);
    }
  }

  async texts() {
    return (await this.items()).map(({ text }) => text);
  }

  async has(wanted) {
    return (await this.texts()).some((text) => matches(text, wanted));
  }

  /** Waits for a text. `nth` may be negative, to count from the last drawn. */
  async find(wanted, nth = 0) {
    for (const start = Date.now(); ; await sleep(30)) {
      const items = await this.items();
      const found = items.filter(({ text }) => matches(text, wanted)).at(nth);
      if (found) return { ...found, cx: found.x + Math.min(found.width / 2, 30), cy: found.y + found.height / 2 };
      if (Date.now() - start > TIMEOUT_MS) {
        throw new Error(`The overlay does not show ${wanted}. It shows: ${items.map(({ text }) => text).join(" | ")}`);
      }
    }
  }

  /** The texts on the same line as one, from the left. */
  async row(wanted, nth = 0) {
    const { cy } = await this.find(wanted, nth);
    const items = (await this.items()).filter(({ y, height }) => Math.abs(y + height / 2 - cy) < 4);
    return items.sort((a, b) => a.x - b.x).map(({ text }) => text);
  }

  async hover(wanted, nth = 0) {
    const item = await this.find(wanted, nth);
    await this.page.mouse.move(item.cx, item.cy);
    await this.items();
    return item;
  }

  async click(wanted, { nth = 0, count = 1 } = {}) {
    const { cx, cy } = await this.hover(wanted, nth);
    await this.page.mouse.click(cx, cy, { count });
    await this.items();
  }

  /** Goes to a panel by its heading and its tab. */
  async open(tab) {
    const heading = Object.keys(HEADINGS).find((one) => HEADINGS[one].includes(tab));
    if (heading) await this.click(heading);
    await this.click(tab);
  }

  /** Turns the wheel over the panel until a text is in view. */
  async reach(wanted) {
    const { x, y, width, height } = await this.place();
    await this.page.mouse.move(x + width / 4, y + height * 0.7);
    for (let turns = 0; turns < 80 && !(await this.has(wanted)); turns++) await this.page.mouse.wheel({ deltaY: 60 });
    return this.find(wanted);
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.items();
    await this.page.mouse.down();
    await this.items();
    await this.page.mouse.move(...to, { steps: 4 });
    await this.items();
    await this.page.mouse.up();
    await this.items();
  }

  /** Holds a key down for a few frames. */
  async hold(key) {
    await this.page.keyboard.down(key);
    await sleep(80);
    await this.page.keyboard.up(key);
    await this.items();
  }

  async chord(modifier, key) {
    await this.page.keyboard.down(modifier);
    await this.page.keyboard.press(key);
    await this.page.keyboard.up(modifier);
    await this.items();
  }

  async clipboard() {
    const permissions = ["clipboard-read", "clipboard-sanitized-write"];
    // Firefox has no such permissions, and is started with a preference instead.
    if (/Chrome/.test(await this.page.browser().version()))
      await this.page.browserContext().overridePermissions(new URL(this.page.url()).origin, permissions);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async onCanvas(use) {
    const canvas =
      'document.querySelector("elm-impact").shadowRoot.querySelector("iframe").contentDocument.querySelector("canvas")';
    return this.page.evaluate(`(${use})(${canvas})`);
  }

  async place() {
    return this.page.evaluate(() => {
      const { x, y, width, height } = document
        .querySelector("elm-impact")
        .shadowRoot.querySelector(".window")
        .getBoundingClientRect();
      return { x, y, width, height };
    });
  }

  /** Of what the screen really shows in the overlay's place, from 0 to 1. */
  async brightness() {
    await this.items();
    const image = await this.page.screenshot({
      clip: await this.place(),
      encoding: "base64",
      captureBeyondViewport: false,
    });
    return this.page.evaluate(async (png) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0))]));
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      context.drawImage(bitmap, 0, 0);
      const { data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
      return data.reduce((sum, value, i) => sum + (i % 4 === 1 ? value : 0), 0) / (255 * bitmap.width * bitmap.height);
    }, image);
  }
}
