// Sentences, roles and probabilities, as every view shows them.

import { el } from "./dom.js";

// PropBank's roles, and the blocks of a vector, in plain words.
const NAMES = {
  V: "verb",
  ARG0: "doer",
  ARG1: "thing concerned",
  ARG2: "attribute",
  ARG3: "starting point",
  ARG4: "end point",
  O: "no role",
  "ARGM-ADV": "circumstance",
  "ARGM-CAU": "cause",
  "ARGM-COM": "company",
  "ARGM-DIR": "direction",
  "ARGM-DIS": "linking word",
  "ARGM-EXT": "extent",
  "ARGM-GOL": "goal",
  "ARGM-LOC": "place",
  "ARGM-MNR": "manner",
  "ARGM-MOD": "helping verb",
  "ARGM-NEG": "denial",
  "ARGM-PNC": "purpose",
  "ARGM-PRD": "state",
  "ARGM-PRP": "purpose",
  "ARGM-TMP": "time",
  other: "other words",
  order: "order of roles",
  topic: "topic",
};
const RULES = {
  abstraction: "a kind stands in for its instance, or the reverse",
  unification: "a rule is applied to a case",
  chain: "one rule leads into another",
  conjunction: "statements are joined",
  elimination: "an alternative is ruled out",
  rewording: "the same is said in other words",
  informal: "only a model vouches for it",
};
const COLOURED = ["V", "ARG0", "ARG1", "ARG2", "O"];

export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  return share < 1 && share > 0.999 ? ">99.9%" : `${(100 * share).toFixed(1)}%`;
}

export const signed = (value, digits = 1) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(digits)}`;

export const number = (count) => count.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const listed = (texts) => new Intl.ListFormat("en").format(texts);

export const quote = (text) => `“${text}”`;

export const written = (text) => text || el("span.quiet", "(empty)");

/** The technical name that stands beside a plain one. */
export const term = (name) => [" ", el("code", name)];

/** Runs from `probes.changed_words`. Removed words show where nothing took their place, or with `both`. */
export function changed(runs, both = false) {
  if (runs.every(([, change]) => change === "removed")) return written("");
  return runs.map(([words, change], at) => {
    if (change === "same") return `${words} `;
    if (change === "added") return [el("ins", words), " "];
    return (both || runs[at + 1]?.[1] !== "added") && [el("del", words), " "];
  });
}

/**
 * A text with `wrap(words, range)` in place of each range. Offsets count code points, as the server's do, and from
 * `first`. Where two overlap, the later begins where the earlier ends.
 */
export function marked(text, ranges, wrap, first = 0) {
  const letters = /[\ud800-\udfff]/.test(text) ? Array.from(text) : text;
  const cut = (start, end) => [letters.slice(start, end)].flat().join("");
  let done = 0;
  const pieces = ranges
    .toSorted((one, other) => one.start - other.start)
    .map((range) => {
      const [before, start, end] = [done, Math.max(done, range.start - first), Math.max(done, range.end - first)];
      done = end;
      return [cut(before, start), end > start && wrap(cut(start, end), range)];
    });
  return [pieces, cut(done)];
}

export function roleName(role) {
  if (Object.hasOwn(NAMES, role)) return NAMES[role];
  if (role.startsWith("C-")) return `${roleName(role.slice(2))}, continued`;
  return role.startsWith("R-") ? "word that refers back" : "detail";
}

export const ruleWords = (rule) => RULES[rule] ?? rule;

export const isRole = (name) => /^(?:V|[CR]-.*|ARG.*)$/.test(name);

export const roleClass = (role) => `role-${COLOURED.includes(role) ? role : "other"}`;

export const roleWords = (role) => [roleName(role), isRole(role) && term(role)];

/** For a menu, which takes only text. */
export const roleOption = (role) => [role, isRole(role) ? `${roleName(role)} (${role})` : roleName(role)];

export const roleTag = (role) => el("small", roleWords(role));

export const span = ({ role, text }, attributes = {}, ...more) =>
  el(`span.span.${roleClass(role)}`, attributes, roleTag(role), el("span", text), more);

export const bar = (name, share, tone = name) =>
  el(`div.bar.${tone}`, el("span", name), el("i", { vars: { share } }), el("b", percent(share)));

export const bars = (probabilities) =>
  el("div.bars", Object.entries(probabilities).map(([label, share]) => bar(label, share)));
