// A part of the page that shows one answer of the server, with its waiting, its warnings and its failure.

import { redraw } from "./address.js";
import { button, byId, el, fill } from "./dom.js";

const REMEMBERED = 300;
const answers = new Map();

async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Is explicans serve still running?");
  });
  const data = await response.json();
  if (!response.ok) throw Object.assign(new Error(data.error), { final: response.status === 422 });
  return { data, warnings: JSON.parse(response.headers.get("Explicans-Warnings") ?? "[]") };
}

export const status = async () => (await request("page/status")).data;

function ask(key, path, body) {
  if (!answers.has(key)) {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body };
    answers.set(key, request(path, options));
    answers.get(key).catch(() => answers.delete(key));
  }
  const answer = answers.get(key);
  answers.delete(key); // and set again, so that the least recently used is first
  answers.set(key, answer);
  if (answers.size > REMEMBERED) answers.delete(answers.keys().next().value);
  return answer;
}

function doing({ activity, encoded, sentences }) {
  if (activity || encoded === null) return activity;
  const count = sentences.toLocaleString("en");
  if (encoded === sentences) return `Laying out ${count} sentences.`;
  return `Encoding the corpus: ${encoded.toLocaleString("en")} of ${count} sentences.`;
}

export class Panel {
  #latest = 0;
  #shown = 0;
  #pending;
  #timer;
  #data;
  #drawn = [];

  /** A `live` panel shows each answer as it comes, even if a newer question waits. A `quiet` one no warnings. */
  constructor(id, { live = false, quiet = false } = {}) {
    Object.assign(this, { live, quiet, element: byId(id) });
    this.note = el("div.note", { role: "status" });
    this.body = el("div.body", { "aria-live": live ? "polite" : undefined });
    this.element.append(this.body, this.note);
  }

  /** The answer, or nothing if it failed or was overtaken. One request is in flight; the newest goes next. */
  async load(path, question = {}) {
    const body = JSON.stringify(question);
    const key = path + body;
    const serial = ++this.#latest;
    this.#busy(true);
    if (!answers.has(key)) await this.#pending;
    if (serial !== this.#latest) return undefined;
    const pending = ask(key, path, body);
    this.#pending = pending.catch(() => {});
    try {
      const { data, warnings } = await pending;
      if (serial === this.#latest) this.#busy(false);
      else if (!this.live || serial < this.#shown) return undefined;
      this.#shown = serial;
      fill(this.note, !this.quiet && warnings.map((text) => el("p.warning", text)));
      return (this.#data = data);
    } catch (error) {
      if (serial === this.#latest) this.fail(error.message, !error.final);
      return undefined;
    }
  }

  /** Rebuilds the body, unless it already shows this answer under the same `settings`. */
  draw(build, ...settings) {
    const key = JSON.stringify(settings);
    if (this.#drawn[0] !== this.#data || this.#drawn[1] !== key) fill(this.body, build());
    this.#drawn = [this.#data, key];
  }

  fail(message, retry = false) {
    this.hide();
    this.element.hidden = false;
    this.element.classList.add("failed");
    fill(this.note, el("p.error", el("span", message), retry && button("", redraw, {}, "Try again")));
  }

  hide() {
    this.#shown = ++this.#latest;
    this.#busy(false);
    this.#drawn = [];
    this.element.hidden = true;
    fill(this.body);
    fill(this.note);
  }

  #busy(waiting) {
    if (this.element.classList.contains("failed")) fill(this.note);
    this.element.hidden = false;
    this.element.classList.remove("failed");
    this.element.setAttribute("aria-busy", waiting);
    clearTimeout(this.#timer);
    const serial = this.#latest;
    const report = async () => {
      const text = await status().then(doing, () => "");
      if (serial !== this.#latest || this.element.getAttribute("aria-busy") !== "true") return;
      if (this.note.textContent !== text) fill(this.note, text && el("p.quiet", text));
      this.#timer = setTimeout(report, 600);
    };
    if (waiting) this.#timer = setTimeout(report, 600);
  }
}
