/** Finds the words that an app's code holds as text. Only those may name its requests and events in a profile. */

/** A literal without white space, in any of the quotes that a bundler may print. Sentences are not searched. */
const LITERAL = /(["'`])([^\s"'`\\]{1,200})(?=\1)/g;
const URL_SEPARATORS = /[/?#&=;]/;

/** `'/api/users/'` holds `api` and `users`. */
export function wordsIn(code: string): string[] {
  const literals = new Set(Array.from(code.matchAll(LITERAL), (match) => match[2]!));
  return [...new Set([...literals].flatMap((literal) => literal.split(URL_SEPARATORS)))].filter(Boolean);
}
