/** Code in a view that only an event needs. */
import { nameOf, type Node, unwrapFunction } from "../syntax.ts";
import { ancestorsOf, functionAround } from "./bindings.ts";
import { type Call, callTaking, fullNameOf, mapArityOf } from "./calls.ts";
import type { CompiledFile, Unit } from "./compiled-file.ts";
import { loops } from "./deferral.ts";

/** A call that lacks its last argument, one of `Decode.succeed`, or one such as `onClick`, which then has its `event`. */
export interface Handler extends Call {
  isPartial: boolean;
  event: string | undefined;
}

/** The event of a function such as `onClick`, whose Msg is made before the event comes. */
export function eventOf(name: string): string | undefined {
  const [, event] = /(?:^|\.)on(Click|DoubleClick|Mouse(?:Down|Up|Enter|Leave|Over|Out)|Blur|Focus)$/.exec(name) ?? [];
  return event?.replace("Double", "dbl").toLowerCase();
}

/** The nearest one that has a node among its arguments, within its function. */
export function handlerAround(file: CompiledFile, { bindings }: Unit, node: Node): Handler | undefined {
  const fn = functionAround(bindings, node);
  for (const at of loops(fn) ? [] : [node, ...ancestorsOf(bindings, node)]) {
    if (at === fn) return undefined;
    const call = callTaking(bindings, at)?.call;
    const name = (call && fullNameOf(call.head)) ?? "";
    if (!call || !name) continue;
    const arity = unwrapFunction(file.declarers(nameOf(call.head)!)[0]?.value)?.params.length ?? 0;
    const mapper = callTaking(bindings, call.node);
    const isMapped = mapper?.index === 0 && mapArityOf(fullNameOf(mapper.call.head)) > 0;
    const event = /^Html\.(Styled\.)?Events\./.test(name) ? eventOf(name) : undefined;
    const isPartial = call.args.length === arity - 1 && !isMapped;
    if (isPartial || event || name === "Json.Decode.succeed") return { ...call, isPartial, event };
  }
  return undefined;
}
