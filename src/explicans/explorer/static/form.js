// Fields that show the address. What is typed in them is either sent, or plainly marked as not sent.

import * as address from "./address.js";
import { button, el, fill } from "./dom.js";
import { absolve, blame } from "./faults.js";

const fieldsOf = (form) => [...form.querySelectorAll("[data-field]")];

export const isChanged = (field) => field.value !== field.synced?.value;

/** Shows the address's text in a field. What is being typed there stays, until the next visit or another text. */
export function sync(field, text = "") {
  if (field.synced?.text === text && field.synced.visit === address.visit()) return;
  if (field.value !== text) {
    field.value = text;
    field.dispatchEvent(new Event("replaced"));
  }
  field.synced = { text, visit: address.visit(), value: field.value };
  absolve(field);
  markUnsent(field.form);
}

/** Sets a field as typing would. */
export function type(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** The form's values as they are on screen, or nothing if one that is needed is empty. */
export function filled(form) {
  const empty = fieldsOf(form).filter((field) => field.required && field.checkVisibility() && !field.value.trim());
  for (const field of empty) blame(form.closest("main"), { field: field.dataset.field, message: field.dataset.empty });
  empty[0]?.focus();
  return empty.length ? undefined : Object.fromEntries(new FormData(form));
}

/** Enter sends, or moves to an empty field. Where a text has lines, it takes Ctrl or Cmd too. */
export function onSubmit(form, handle) {
  form.noValidate = true;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const values = filled(form);
    if (!values) return;
    handle(values);
    if (form.matches(".main")) showResults(form);
  });
  form.addEventListener("keydown", (event) => {
    const { key, target, isComposing, ctrlKey, metaKey } = event;
    if (key !== "Enter" || isComposing || !target.matches("textarea")) return;
    if (target.matches(".lines") && !ctrlKey && !metaKey) return;
    event.preventDefault();
    const fields = fieldsOf(form).filter((field) => field.required && field.checkVisibility());
    const next = fields.slice(fields.indexOf(target) + 1).find((field) => !field.value.trim());
    if (next && target.value.trim()) next.focus();
    else form.requestSubmit();
  });
  form.addEventListener("input", ({ target }) => {
    absolve(target);
    markUnsent(form);
  });
  if (!form.matches(".main")) return;
  const restore = button(".small", () => address.go(address.params), {}, "Put back");
  form.append(el("p.unsent-note", "Changed, and not yet sent. The result is for the earlier text. ", restore));
}

/** Before an example takes the fields, so that Back returns to what was typed in them. */
export function keepTyped(form, typed = () => Object.fromEntries(new FormData(form))) {
  if (form.closest("main").matches(".unsent")) address.keepDraft(typed());
}

/** Fills `place` with a tile for each example, and makes the form's `.next` button open them in turn. */
export function offerExamples(form, place, examples, open, face, typed) {
  const run = (example) => (keepTyped(form, typed), open(example), showResults(form));
  const isShown = (example) => ["premise", "text", "hypothesis"].every((name) => example[name] === address.params[name]);
  fill(place, examples.map((example) => button(".tile", () => run(example), {}, face(example))));
  form.querySelector(".next").addEventListener("click", () => run(examples[(examples.findIndex(isShown) + 1) % examples.length]));
}

/** Where they lie under the form, as on a phone. */
export function showResults(form) {
  const results = form.closest("main").querySelector(".results");
  if (results.offsetTop > form.offsetTop + form.offsetHeight) results.scrollIntoView();
}

export function markUnsent(form) {
  if (!form?.matches(".main")) return;
  const changed = form.hasAttribute("data-reshaped") || fieldsOf(form).some((field) => field.synced && isChanged(field));
  form.closest("main").classList.toggle("unsent", changed);
}
