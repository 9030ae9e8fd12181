/**
 * Describes data that crosses between TypeScript and C++. One declaration gives the TypeScript type,
 * through `Of`, and the C++ type, which the build writes. So a mismatch fails to compile.
 */
export type Description =
  | { form: "plain"; cpp: string }
  | { form: "list"; item: Description }
  | { form: "choice"; name: string; words: readonly string[] }
  | { form: "struct"; name: string; fields: Fields }
  | { form: "union"; name: string; cases: Record<string, Fields> };

/** `value` is never set. It only carries the type. */
export type Shape<T> = Description & { value?: T };
export type Fields = Record<string, Description>;
export type Of<S> = S extends { value?: infer T } ? T : never;
type Values<F> = { [K in keyof F]: Of<F[K]> };

export const text: Shape<string> = { form: "plain", cpp: "std::string" };
export const real: Shape<number> = { form: "plain", cpp: "double" };
export const integer: Shape<number> = { form: "plain", cpp: "std::int32_t" };
export const flag: Shape<boolean> = { form: "plain", cpp: "bool" };

export const list = <T>(item: Shape<T>): Shape<T[]> => ({ form: "list", item });

/** One of a few words. In C++, `"missing-lazy"` is the enumerator `MissingLazy`. */
export const choice = <const W extends string>(
  name: string,
  words: readonly W[],
): Shape<W> & { words: readonly W[] } => ({
  form: "choice",
  name,
  words,
});

export const struct = <F extends Fields>(name: string, fields: F): Shape<Values<F>> => ({
  form: "struct",
  name,
  fields,
});

/** In TypeScript each case has its key in `type`. In C++ it is a `std::variant` of one struct for each. */
export const union = <C extends Record<string, Fields>>(
  name: string,
  cases: C,
): Shape<{ [K in keyof C]: { type: K } & Values<C[K]> }[keyof C]> => ({ form: "union", name, cases });
