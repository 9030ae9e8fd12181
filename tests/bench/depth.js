/** How deep recursion can go on a fresh page, with probes and without. */
import { appPage, TAG } from "../support/site.js";

const SHAPES = { run: "n + sumTo (n - 1)", runPointFree: "Through a point-free definition" };
/** The JIT's frames are smaller, and now and then it is done in time. A depth counts only if it fits every time. */
const TRIES = 3;

const send = (port, depth) =>
  Promise.try(() => app.ports[port].send(depth)).then(
    () => true,
    () => false,
  );

export default async function ({ open }) {
  for (const [port, shape] of Object.entries(SHAPES)) {
    const fitsIn = async (tag, depth) => {
      for (let i = 0; i < TRIES; i++) {
        const page = await open(appPage("Deep", { tag }));
        if (!(await page.evaluate(send, port, depth).finally(() => page.close()))) return false;
      }
      return true;
    };
    const deepest = async (tag) => {
      let depth = 0;
      for (let step = 2000; step >= 30; step /= 4) while (await fitsIn(tag, Math.round(depth + step))) depth += step;
      return Math.round(depth);
    };
    const [plain, probed] = [await deepest(""), await deepest(TAG)];
    console.log(
      `${shape}: ${plain} calls deep plain, ${probed} with probes, which is ${Math.round((100 * probed) / plain)}%`,
    );
  }
}
