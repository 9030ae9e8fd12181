/**
 * Only Elm's core packages can be compiled offline. These pages run the fixture `Waits` with a kernel function in the
 * shape of another package's, in place of `Process.sleep`.
 */
import { readFileSync } from "node:fs";
import { appPage, FIXTURES } from "./site.js";

const KERNELS = {
  _File_toString: `function _File_toString(text) {
    return _Scheduler_binding(function (done) { new Blob([text]).text().then((read) => done(_Scheduler_succeed(read))); });
  }`,
  /** The page's `nextRequest()` gives the method, the URL and the timeout. `window.latest` can be aborted. */
  _Http_toTask: `function _Http_toTask() {
    return _Scheduler_binding(function (done) {
      var request = (window.latest = new XMLHttpRequest()), [method, url, timeout = 0] = nextRequest();
      for (var type of ["error", "timeout", "load"]) request.addEventListener(type, () => done(_Scheduler_succeed(0)));
      request.addEventListener("progress", () => undefined);
      try { request.open(method, url, true); } catch { return done(_Scheduler_succeed(0)); }
      request.timeout = timeout;
      request.send();
    });
  }`,
};

/** `texts` are put into the code as string literals, as an app's own routes would be. */
export function withKernel(name, texts = []) {
  const standIn = () =>
    `${KERNELS[name]}\nvar _texts = ${JSON.stringify(texts)};\nvar $elm$core$Process$sleep = ${name};`;
  const source = readFileSync(`${FIXTURES}/Waits.dev.js`, "utf8");
  return source.replace("var $elm$core$Process$sleep = _Process_sleep;", standIn);
}

export function pageWithKernel(site, name, { texts, ...options } = {}) {
  site.route(`/elm/Waits.${name}.js`, withKernel(name, texts));
  return appPage("Waits", { ...options, mode: name });
}
