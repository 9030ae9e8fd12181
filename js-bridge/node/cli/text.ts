/** Reports and comparisons for a terminal. */
import type { Change, Comparison, Point, Report } from "../../protocol/types.ts";

const MAX_NAME_WIDTH = 80;

/** A name from a file must not be able to steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, "\ufffd");

/** The last column is a name, and the others are numbers. */
export function table(rows: string[][]): string[] {
  const widths = rows[0]!.map((_, column) => rows.reduce((width, row) => Math.max(width, row[column]!.length), 0));
  const shortened = (name: string): string =>
    name.length > MAX_NAME_WIDTH ? `…${name.slice(1 - MAX_NAME_WIDTH)}` : name;
  return rows.map(
    (row) =>
      `  ${row.map((cell, column) => (column < row.length - 1 ? cell.padStart(widths[column]!) : shortened(cell))).join("  ")}`,
  );
}

export function amount(value: number, unit: Report["unit"]): string {
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString("en", digits) + (unit === "ms" ? " ms" : "");
}

export const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
export const lines = (all: string[]): string => `${all.map(printable).join("\n")}\n`;

export function pointLines(point: Point, top: number): string[] {
  const p95 = point.p95Ms === null ? "" : `, p95 ${amount(point.p95Ms, "ms")}`;
  const rows = point.impacts.slice(0, top).map(({ function: name, label = name, curve }) => [
    ...[0.25, 0.5, 1].map((speedup) => {
      const at = curve.find((one) => one.speedup === speedup);
      return at ? percent(at.gain) + (at.low === null ? "" : ` ±${((at.gain - at.low) * 100).toFixed(1)}`) : "–";
    }),
    label,
  ]);
  return [
    "",
    `${point.name}: ${point.kind}, ${point.visits} ${point.visits === 1 ? "visit" : "visits"}, mean ${amount(point.meanMs, "ms")}${p95}`,
    ...[...point.advice, ...point.caveats].map((sentence) => `  ${sentence}`),
    ...(rows.length > 0 ? table([["1.33× faster", "2× faster", "free", "Gain if this were"], ...rows]) : []),
  ];
}

export function findingLines({ findings, inspections }: Pick<Report, "findings" | "inspections">): string[] {
  const obstacles = inspections.flatMap(({ point, obstacle }) =>
    obstacle ? [`${point} was not inspected. ${obstacle}`] : [],
  );
  const isClean = findings.length === 0 && obstacles.length < inspections.length;
  const numberOf = (id: string): number => findings.findIndex((finding) => finding.id === id) + 1;
  const all = findings.flatMap(({ id, kind, title, site, outcome, certainty, overlaps, evidence, fix, patch }, i) => [
    `${i + 1}. ${title} (${kind}${site ? `, ${site.file}:${site.line}` : ""})`,
    `   ${outcome}. ${certainty}${overlaps.length > 0 ? ` It overlaps ${overlaps.map(numberOf).filter(Boolean).join(" and ") || "another"}: their gains do not add up.` : ""}`,
    `   ${evidence}`,
    `   ${fix}`,
    ...(patch ? [`   For the patch: elm-impact fix FILE --id ${id}`] : []),
    "",
  ]);
  return [
    ...all,
    ...(isClean ? ["No wasted work was found."] : []),
    ...obstacles,
    ...(isClean || obstacles.length > 0 ? [""] : []),
  ];
}

export function functionLines({ unit, functions, capture, busyMs }: Report, top: number): string[] {
  const rows = functions
    .slice(0, top)
    .map(({ name, label = name, calls, self, total, countedOnly, source }) => [
      ...[self, total].map((time) => (countedOnly ? "–" : amount(time, unit))),
      calls?.toLocaleString("en") ?? "–",
      source && capture !== "imported" && `${label} (${source})`.length <= MAX_NAME_WIDTH
        ? `${label} (${source})`
        : label,
    ]);
  return [
    `Capture: ${capture}. ${functions.length} functions, in a total of ${amount(busyMs, unit)}.`,
    ...(rows.length > 0 ? ["", ...table([["Self", "Total", "Calls", "Function"], ...rows])] : []),
  ];
}

export function fullReportText(report: Report, top: number): string {
  return lines([
    ...report.actions.flatMap(({ verdict }, i, all) => (i === all.length - 1 ? [verdict, ""] : [verdict])),
    ...findingLines(report),
    ...functionLines(report, top),
    ...report.points.flatMap((point) => pointLines(point, Math.min(top, 5))),
    ...report.warnings.flatMap((warning, i) => [...(i === 0 ? [""] : []), `Warning: ${warning}`]),
  ]);
}

export function comparisonText(comparison: Comparison, top: number): string {
  const { unit, points, point } = comparison;
  const cells = ({ before, after, change, verdict }: Change): string[] => [
    amount(before, unit),
    amount(after, unit),
    change === null ? "new" : after === 0 && before > 0 ? "gone" : (change > 0 ? "+" : "") + percent(change),
    verdict,
  ];
  const heading = ["Before", "After", "Change", ""];
  const changed = comparison.functions.filter(({ verdict }) => verdict !== "same").slice(0, top);
  const pointRows = points.map((one) => [...cells(one), `${one.visitsBefore} → ${one.visitsAfter}`, one.name]);
  return lines([
    comparison.summary,
    ...comparison.predictions.map(({ summary }) => summary),
    ...(points.length > 0 ? ["", ...table([[...heading, "Visits", "Point"], ...pointRows])] : []),
    "",
    ...(changed.length > 0
      ? table([
          [...heading, point === null ? "Function" : `Function, in one visit of ${point}`],
          ...changed.map((one) => [...cells(one), one.name]),
        ])
      : ["No function changed by more than noise."]),
  ]);
}
