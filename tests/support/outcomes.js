/** A reporter of Node's test runner: a line for each test, with its outcome, its file and its name between tabs. */
export default async function* outcomes(events) {
  for await (const { type, data } of events) {
    if (type === "test:pass" || type === "test:fail") yield `${type.slice(5)}\t${data.entryFile}\t${data.name}\n`;
  }
}
