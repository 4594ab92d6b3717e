// The sentences that have every word of a query, each as a whole word.

const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const indexes = new WeakMap();

export const wordsOf = (text) => text.normalize("NFC").toLowerCase().match(WORD) ?? [];

/** Their places in `texts`, of those `among` if it is given. Nothing for a query with no words. */
export function search(texts, query, among) {
  const words = wordsOf(query);
  if (!words.length) return undefined;
  if (!indexes.has(texts)) indexes.set(texts, texts.map((text) => ` ${wordsOf(text).join(" ")} `));
  const index = indexes.get(texts);
  return (among ?? [...index.keys()]).filter((at) => words.every((word) => index[at].includes(` ${word} `)));
}

/** A text with `wrap(word)` in place of each of the query's words. */
export function highlighted(text, query, wrap) {
  const words = wordsOf(query);
  return text.split(new RegExp(`(${WORD.source})`, "u")).map((piece) => (words.includes(wordsOf(piece)[0]) ? wrap(piece) : piece));
}
