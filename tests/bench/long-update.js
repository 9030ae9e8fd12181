/** One update that runs for half a minute, during which nothing can drain the ring. */
import { appPage } from "../support/site.js";
import { CAPTURES } from "../support/suite.js";

const SECONDS = 30;

export default async function ({ open }) {
  for (const { capture, isolated } of CAPTURES) {
    const page = await open(appPage("Dense", { mode: "optimize" }), { isolated });
    const { wallMs, letters, report } = await page.evaluate(async (seconds) => {
      const time = (length) => {
        const start = performance.now();
        app.ports.run.send("x".repeat(length));
        return performance.now() - start;
      };
      const quickest = Math.min(...Array.from({ length: 10 }, () => time(40)));
      const letters = Math.ceil((40 * 1200 * seconds) / quickest);
      ElmImpact.clear();
      return { letters, wallMs: time(letters), report: await ElmImpact.report({ points: [] }) };
    }, SECONDS);
    const { total, calls } = report.functions.find(({ name }) => name === "Dense.nextRow");
    console.log(
      `${capture}: ran ${(wallMs / 1000).toFixed(1)} s, recorded ${(report.busyMs / 1000).toFixed(1)} s without the probes' cost, ` +
        `${((100 * total) / report.busyMs).toFixed(0)}% of it in Dense.nextRow; ${calls} of its ${letters * 6000} calls counted; ` +
        `${report.dropped} stacks left out`,
    );
    await page.close();
  }
}
