/** The fixture `Office`, with kernel code in the shape of the packages that cannot be compiled offline, and a use of all of it. */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { scratch } from "./cli.js";
import { FIXTURES, TAG } from "./site.js";
import { click, nextFrame } from "./suite.js";

const KERNEL = `function _Http_toTask(url) {
  return _Scheduler_binding(function (done) {
    var request = new XMLHttpRequest();
    request.addEventListener("load", function () {
      done(_Scheduler_succeed([request.status, request.responseURL.split("/")[3], request.response].join(" ")));
    });
    try { request.open("GET", url, true); } catch (error) { return done(_Scheduler_succeed("bad URL")); }
    request.send();
  });
}
function _Time_now() {
  return _Scheduler_binding(function (done) { done(_Scheduler_succeed("time " + Date.now())); });
}
function _Time_setInterval(ms) {
  return _Scheduler_binding(function (done) {
    var left = 3, id = setInterval(function () { --left || (clearInterval(id), done(_Scheduler_succeed("ticked"))); }, ms);
  });
}
function _File_toString(file) {
  return _Scheduler_binding(function (done) {
    var reader = new FileReader();
    reader.addEventListener("loadend", function () { done(_Scheduler_succeed(file.name + file.size + reader.result)); });
    reader.readAsText(file);
  });
}
function _File_uploadOne() {
  return A2(_Scheduler_andThen, _File_toString, _Scheduler_binding(function (done) {
    var field = (window.dialog = document.createElement("input"));
    field.type = "file";
    field.addEventListener("change", function (event) { done(_Scheduler_succeed(event.target.files[0])); });
  }));
}
function _Texture_load(url) {
  return _Scheduler_binding(function (done) {
    var image = new Image();
    image.onload = function () { done(_Scheduler_succeed(image.width + " wide")); };
    image.src = url;
  });
}
`;
const STAND_INS = {
  fetch: "_Http_toTask",
  now: "_Time_now",
  tick: "_Time_setInterval",
  pick: "_File_uploadOne",
  picture: "_Texture_load",
};

export const officeSource = (mode) =>
  readFileSync(`${FIXTURES}/Office.${mode}.js`, "utf8")
    .replace("function _Process_sleep(", () => `${KERNEL}function _Process_sleep(`)
    .replace(/^var \$author\$project\$Office\$Outside\$(\w+) = /gm, (start, name) => `${start}${STAND_INS[name]} || `);

/** `change` edits the compiled code. */
export function officeFile(mode, change = (source) => source) {
  const file = path.join(scratch(), `office.${mode}.js`);
  writeFileSync(file, change(officeSource(mode)));
  return file;
}

const GLUE = `window.sent = [];
  customElements.define("office-clock", class extends HTMLElement {
    connectedCallback() { this.dispatchEvent(new CustomEvent("ready", { detail: { says: "tock" } })); }
  });
  app.ports.save.subscribe((value) => sent.push(JSON.stringify(value)));
  app.ports.ask.subscribe((when) => (when === "at once" ? app.ports.told.send("now") : setTimeout(() => app.ports.told.send("then"), 5)));
  document.documentElement.append(Object.assign(document.createElement("aside"), { id: "foreign", textContent: "The page's own" }));`;

export function officePage(site, { mode = "dev", tag = TAG, authToken = "none" } = {}) {
  site.route(`/elm/Office.${mode}.js`, officeSource(mode));
  site.route("/slow", "tortoise", { delay: 60 });
  site.route("/quick", "hare", { status: 404 });
  site.route("/dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="13" height="2"/>');
  return `<!doctype html><meta charset="utf-8">${tag}<body><script src="/elm/Office.${mode}.js"></script>
    <script>window.app = Elm.Office.init({ flags: ${JSON.stringify({ user: "Ada", authToken })} }); ${GLUE}</script>`;
}

export const logged = (page, text) =>
  page
    .waitForFunction((wanted) => document.querySelector("#log").textContent.includes(wanted), { polling: 20 }, text)
    .catch((error) => assert.fail(`"${text}" was not logged: ${error.message}`));

export async function useOffice(page) {
  const job = async (id, ...awaited) => {
    await click(page, `#${id}`);
    for (const text of awaited) await logged(page, text);
  };
  await job("ask", "then");
  // "tock" is sent during a draw, and Elm shows such a Msg only once another has come.
  await job("fetch", "tortoise", "tock");
  await job("wait", "slept long", "ticked");
  await job("measure", "no nothing");
  await job("animate", "frame");
  await job("files", "13 wide");
  await page.evaluate(() => {
    const chosen = new DataTransfer();
    chosen.items.add(new File(["größer"], "note.txt"));
    window.dialog.files = chosen.files;
    window.dialog.dispatchEvent(new Event("change"));
  });
  await logged(page, "größer");
  await page.evaluate(() => {
    const loop = { name: "round" };
    loop.self = loop;
    const changing = { a: 1 };
    const getter = Object.defineProperty({}, "got", {
      enumerable: true,
      get: () => (window.gets = (window.gets ?? 0) + 1),
    });
    const shared = ["twice"];
    const values = [NaN, -0, undefined, { $: "tag", b: [shared, shared] }, [new MessageEvent("note", { data: "d" })]];
    for (const value of [...values, loop, changing, getter]) app.ports.told.send(value);
    changing.a = 2;
    app.ports.told.send(
      new (class {
        name = "made";
        size = 3;
      })(),
    );
  });
  await job("keep", '{"name":"made"');
  await job("outside", "example.invalid");
  await job("inside", "at /rooms/7");
  await page.evaluate(() => history.back());
  await logged(page, "/rooms/7at /");
  await page.evaluate(() => history.pushState({}, "", "/wing/"));
  await job("inside", "at /wing/rooms/7");
  await page.setViewport({ width: 900, height: 800 });
  await logged(page, "width 900");
  await page.click("#log", { count: 2 });

  await job("open");
  await page.waitForSelector("#draft:focus");
  await page.keyboard.type("hi.");
  await page.type("#cards li:nth-child(2) input:last-child", "loose");
  for (const target of ["1) input", "3) input", "4) button", "2) button + button"])
    await click(page, `#cards li:nth-child(${target}`);
  await nextFrame(page);
}
