// All state lives after the # of the address: `#explain?premise=...`. A view is drawn from it alone.

import { shortened, restored } from "./stash.js";

let listener, writing;
const left = new Map(); // each view's state when it was last shown
const visits = new Map();
export let view, params;

/** The names of values that were too long for the address, and that this tab never held. */
export let lost = [];

/** Whether the state is only to fill the fields with: it was never sent, or part of it is lost. */
export const isDraft = () => Boolean(params.draft) || lost.length > 0;

export function link(name, values = left.get(name) ?? {}) {
  return `#${name}?${new URLSearchParams(shortened(kept(values)))}`.replace(/\?$/, "");
}

/** Changes whenever this view's fields must be set from the address again, whatever was typed in them. */
export const visit = () => visits.get(view);

export function follow(draw) {
  listener = draw;
  const read = () => {
    clearTimeout(writing);
    const [name, ...query] = location.hash.slice(1).split("?");
    const found = restored(new URLSearchParams(query.join("?")));
    visits.set(name, Symbol());
    show(name, found.values, found.lost);
  };
  addEventListener("hashchange", read);
  read();
}

/** A new entry in the history, with `values` for the whole state. */
export function go(values) {
  visits.set(view, Symbol());
  push(view, kept(values));
}

/** A new entry that is not shown, for Back to come to from the next one. */
export function keepDraft(values) {
  clearTimeout(writing);
  history.replaceState(null, "", link(view));
  left.set(view, kept({ ...values, draft: 1 }));
  history.pushState(null, "", link(view));
}

/** Returns to a view as it was left, with anything typed there and not sent. */
export function open(name) {
  if (!visits.has(name)) visits.set(name, Symbol());
  push(name, { ...left.get(name) });
}

/** Changes part of the state, in place. */
export function adjust(changes) {
  write();
  show(view, kept({ ...params, ...changes }));
}

/** As `adjust`, for a change that is already on screen. */
export function note(changes) {
  write();
  Object.assign(params, changes);
}

export const redraw = () => show(view, { ...params }, lost);

/** The state under one prefix: `set.ARG1=water` is `{ARG1: "water"}`. */
export const under = (prefix) =>
  Object.fromEntries(
    Object.entries(params)
      .filter(([key]) => key.startsWith(prefix))
      .map(([key, value]) => [key.slice(prefix.length), value]),
  );

/** Changes that remove all the state under a prefix. */
export const cleared = (prefix) => Object.fromEntries(Object.keys(under(prefix)).map((key) => [prefix + key, undefined]));

export function whole(text, most, otherwise = 0) {
  const number = Number.parseInt(text, 10);
  return number >= 0 ? Math.min(number, most) : otherwise;
}

function show(name, values, missing = []) {
  [view, params, lost] = [name, values, missing];
  left.set(name, values);
  listener();
}

function push(name, values) {
  clearTimeout(writing);
  const [before, after] = [link(view), link(name, values)];
  history.replaceState(null, "", before);
  if (after !== before) history.pushState(null, "", after);
  show(name, values);
}

/** Soon, since browsers ration writes to the history, and a slider makes many. */
function write() {
  clearTimeout(writing);
  writing = setTimeout(() => history.replaceState(null, "", link(view)), 150);
}

const kept = (values) =>
  Object.fromEntries(
    Object.entries(values)
      .filter(([, value]) => value !== undefined && value !== "")
      .map(([key, value]) => [key, String(value)]),
  );
