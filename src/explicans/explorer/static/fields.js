// A row of text fields that the user can add to and take from, such as premises or sources.

import { visit } from "./address.js";
import { button, el } from "./dom.js";
import { absolve } from "./faults.js";
import { markUnsent, sync } from "./form.js";

export class FieldList {
  #shown;

  /** `describe(at, count)` gives a field's `label` and its attributes. `prepare` is given each new field. */
  constructor(place, adder, { fewest, most, describe, prepare }) {
    Object.assign(this, { place, adder, fewest, most, describe, prepare });
    adder.addEventListener("click", () => this.add().focus());
  }

  get fields() {
    return [...this.place.querySelectorAll("textarea")];
  }

  /** The address's texts. What is being typed stays until the next visit. Gives whether they were set. */
  show(texts) {
    if (this.#shown === visit()) return false;
    this.#shown = visit();
    const count = Math.max(texts.length, this.fewest);
    while (this.fields.length < count) this.#append();
    for (const field of this.fields.slice(count)) field.closest(".field").remove();
    this.#changed(false);
    this.fields.forEach((field, at) => sync(field, texts[at]));
    return true;
  }

  /** A new last field, or nothing if there is no room. */
  add() {
    if (this.fields.length >= this.most) return undefined;
    const field = this.#append();
    this.#changed(true);
    return field;
  }

  #append() {
    const field = el("textarea", { required: "" });
    const remove = () => {
      const at = this.fields.indexOf(field);
      field.closest(".field").remove();
      this.#changed(true);
      this.fields[Math.max(at - 1, 0)].focus();
    };
    this.place.append(el("div.field", el("label", el("span"), field), el("div.corner", button(".plain.small.remove", remove, {}, "Remove"))));
    this.prepare?.(field);
    return field;
  }

  #changed(byUser) {
    const { fields } = this;
    fields.forEach((field, at) => {
      const { label, ...attributes } = this.describe(at, fields.length);
      absolve(field);
      field.previousSibling.textContent = label;
      for (const [name, value] of Object.entries({ "data-subject": label.toLowerCase(), ...attributes })) field.setAttribute(name, value);
      const remover = field.closest(".field").querySelector(".remove");
      remover.hidden = fields.length <= this.fewest;
      remover.setAttribute("aria-label", `Remove ${label.toLowerCase()}`);
    });
    this.adder.disabled = fields.length >= this.most;
    this.adder.form.toggleAttribute("data-reshaped", byUser);
    markUnsent(this.adder.form);
  }
}
