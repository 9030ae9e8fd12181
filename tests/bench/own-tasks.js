/** Runs before the page's scripts, and times what the profiler runs from timers, messages and frames. */
function watchTasks() {
  const tasks = (window.tasks = []);
  const watched = (callback) => {
    if (!new Error().stack.split("\n")[3].includes("elm-impact.js")) return callback;
    return (...args) => {
      const [start, draws] = [performance.now(), window.draws];
      callback(...args);
      tasks.push({ ms: performance.now() - start, drew: window.draws !== draws });
    };
  };
  const { setTimeout: timer } = window;
  window.setTimeout = (callback, ms) => timer(watched(callback), ms);
  const { set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, "onmessage");
  Object.defineProperty(MessagePort.prototype, "onmessage", {
    set(callback) {
      set.call(this, watched(callback));
    },
  });
}

export const prepare = (page) => page.evaluateOnNewDocument(watchTasks);
export const takeTasks = (page) => page.evaluate(() => window.tasks.splice(0));
