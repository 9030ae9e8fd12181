/** Lets each of two threads call the other's functions. */
type Functions<T> = { [K in keyof T]: (...args: never[]) => unknown };
export type Remote<T extends Functions<T>> = {
  [K in keyof T]: (...args: Parameters<T[K]>) => Promise<Awaited<ReturnType<T[K]>>>;
};

type Message = { id: number } & (
  { method: string; args: never[] } | { result: unknown } | { error: { name: string; message: string } }
);

interface Port {
  postMessage: (message: Message) => void;
  onmessage: ((event: MessageEvent<Message>) => unknown) | null;
}

/** `abandon` fails every call that waits. */
export function connect<Theirs extends Functions<Theirs>>(
  port: Port,
  mine: Record<string, (...args: never[]) => unknown>,
): { theirs: Remote<Theirs>; abandon: (reason: Error) => void } {
  const waiting = new Map<number, { resolve: (result: unknown) => void; reject: (error: Error) => void }>();
  let calls = 0;
  const answer = async (id: number, work: () => unknown): Promise<void> => {
    try {
      port.postMessage({ id, result: await work() });
    } catch (error) {
      const { name = "Error", message = "" } = error as Partial<Error>;
      port.postMessage({ id, error: { name, message } });
    }
  };
  port.onmessage = ({ data }) => {
    if ("method" in data) return void answer(data.id, () => mine[data.method]!(...data.args));
    const call = waiting.get(data.id);
    waiting.delete(data.id);
    if ("error" in data) call?.reject(Object.assign(new Error(), data.error));
    else call?.resolve(data.result);
  };
  const call = (method: string, args: never[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      port.postMessage({ id: ++calls, method, args });
      waiting.set(calls, { resolve, reject });
    });
  const theirs = new Proxy(
    {},
    {
      get:
        (_, method: string) =>
        (...args: never[]) =>
          call(method, args),
    },
  );
  return {
    theirs: theirs as Remote<Theirs>,
    abandon(reason) {
      for (const { reject } of waiting.values()) reject(reason);
      waiting.clear();
    },
  };
}
