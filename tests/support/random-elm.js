/** Random Elm workers, in which every expression is an Int and every shape of function turns up. */

export function randomProgram(name, seed, count) {
  let state = seed;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  const pick = (items) => items[below(items.length)];
  const functions = [];
  let locals = 0;
  // Reserved words of JavaScript's, and the names that a careless probe might use.
  const fresh = () => `${pick(["x", "class", "d", "größe", "stack"])}${locals++}`;

  function expression(scope, depth) {
    if (depth === 0) return below(4) ? pick(scope) : `${below(50)}`;
    const sub = (...more) => expression([...scope, ...more], depth - 1);
    const [a, b] = [fresh(), fresh()];
    const call = () => {
      const { id, arity } = pick(functions);
      const args = Array.from({ length: arity }, () => expression(scope, below(depth)));
      return below(3) ? `${id} ${args.join(" ")}` : `${args.pop()} |> (${id} ${args.join(" ")})`;
    };
    const forms = [
      () => `modBy 1009 (${sub()} ${pick(["+", "-", "*"])} ${sub()})`,
      () => `if ${sub()} ${pick(["<", "==", "/=", ">="])} ${sub()} then ${sub()} else ${sub()}`,
      () =>
        `if [ Just ${sub()}, Nothing ] == [ Just ${sub()}, Nothing ] || ( ${sub()}, 'a' ) < ( ${sub()}, 'b' ) then ${sub()} else 3`,
      () => `let ${a} ${b} = ${sub(b)} in ${a} ${sub()} + 1`,
      () => `case modBy 3 ${sub()} of ${a} -> ${sub(a)}`,
      () => `List.foldl (\\${a} ${b} -> ${sub(a, b)}) ${sub()} [ 1, ${sub()} ]`,
      () => `List.sum (List.take 2 (List.sortBy (\\${a} -> ${sub(a)}) ([ 3, ${sub()} ] ++ [ 1 ])))`,
      () => `.value { value = ${sub()}, other = \\${a} -> ${sub(a)} }`,
      () => `String.length (String.fromInt ${sub()} ++ "é")`,
      () => `Result.withDefault 0 (D.decodeString (D.map (\\${a} -> ${sub(a)}) number) "[4]")`,
      ...(functions.length > 0 ? [call, call, call] : []),
    ];
    return `(${pick(forms)()})`;
  }

  function definition(id) {
    const plain = (arity) => {
      const parameters = Array.from({ length: arity }, fresh);
      return [arity, `${id} ${parameters.join(" ")} =\n    ${expression(parameters, 1 + below(2))}`];
    };
    const [n, total] = [fresh(), fresh()];
    const recursive = (step) => [
      2,
      `${id} ${n} ${total} =\n    if modBy 3 ${n} == 0 then\n        ${total}\n    else\n        ${step}`,
    ];
    const other = pick(functions);
    const shapes = [
      () => plain(1),
      () => plain(2 + below(8)),
      () => plain(10 + below(3)),
      () => recursive(`${id} (${n} - 1) ${expression([n, total], 1)}`),
      () => recursive(`${expression([n], 1)} + ${id} (${n} - 1) ${total}`),
      () => [2, `${id} ${n} =\n    \\${total} -> ${expression([n, total], 2)}`],
      ...(other ? [() => [other.arity, `${id} =\n    ${other.id}`]] : []),
      ...(other?.arity > 1 ? [() => [other.arity - 1, `${id} =\n    ${other.id} 7`]] : []),
      ...(other?.arity === 1 ? [() => [1, `${id} =\n    ${other.id} >> (\\${n} -> ${expression([n], 1)})`]] : []),
    ];
    const [arity, text] = pick(shapes)();
    functions.push({ id, arity });
    return `${id} : ${"Int -> ".repeat(arity)}Int\n${text}`;
  }

  const definitions = Array.from({ length: count }, (_, i) => definition(`f${i}`));
  const calls = functions.map(
    ({ id, arity }) => `${id} ${Array.from({ length: arity }, (_, i) => `(input + ${i})`).join(" ")}`,
  );
  return `port module ${name} exposing (main)

import Json.Decode as D

port run : (Int -> msg) -> Sub msg

port done : List Int -> Cmd msg

number =
    D.index 0 D.int

${definitions.join("\n\n")}

main : Program () () Int
main =
    Platform.worker { init = \\_ -> ( (), Cmd.none ), update = \\input _ -> ( (), done [ ${calls.join(", ")} ] ), subscriptions = \\_ -> run identity }
`;
}
