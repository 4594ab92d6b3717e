// A part of the page that shows one answer of the server, with its waiting, its warnings and its failure.

import { redraw, visit } from "./address.js";
import { button, byId, el, fill } from "./dom.js";
import { blame, reworded } from "./faults.js";
import { watch } from "./progress.js";
import { Call } from "./server.js";

export class Panel {
  #latest = 0;
  #shown = 0;
  #call;
  #watched;
  #unwatch;
  #asked;
  #cancelled;
  #data;
  #drawn = [];

  /**
   * `doing` names its work, until the server says more. A `live` panel shows each answer as it comes, even if a newer
   * question waits; any other drops the older question. A `quiet` one shows no warnings.
   */
  constructor(id, doing, { live = false, quiet = false } = {}) {
    Object.assign(this, { doing, live, quiet, element: byId(id) });
    this.note = el("div.note", { role: "status" });
    this.body = el("div.body", { "aria-live": live ? "polite" : undefined });
    this.waiting = el("div.waiting");
    this.element.append(this.waiting, this.body, this.note);
  }

  /** The answer, or nothing if it failed, was cancelled or was overtaken. */
  async load(path, question = {}) {
    const body = JSON.stringify(question);
    const asked = { key: path + body, visit: visit() };
    if (this.#cancelled?.key === asked.key && this.#cancelled.visit === asked.visit) return undefined;
    const serial = ++this.#latest;
    [this.#asked, this.#cancelled] = [asked, undefined];
    this.#busy(true);
    if (this.live) await this.#call?.answer.catch(() => {});
    if (serial !== this.#latest) return undefined;
    const call = Call.of(path, body);
    this.#follow(call);
    try {
      const { data, warnings } = await call.answer;
      if (serial === this.#latest) this.#busy(false);
      else if (!this.live || serial < this.#shown) return undefined;
      this.#shown = serial;
      fill(this.note, !this.quiet && warnings.map((message) => el("p.warning", reworded({ message }))));
      return (this.#data = data);
    } catch (error) {
      if (serial === this.#latest || (this.live && error.name === "AbortError" && serial > this.#shown)) this.#failed(error);
      return undefined;
    }
  }

  /** Rebuilds the body, unless it already shows this answer under the same `settings`. Gives whether it did. */
  draw(build, ...settings) {
    const key = JSON.stringify(settings);
    const stale = this.#drawn[0] !== this.#data || this.#drawn[1] !== key;
    if (stale) fill(this.body, build());
    this.#drawn = [this.#data, key];
    return stale;
  }

  fail(message, action, kind = "error") {
    this.hide();
    this.element.hidden = false;
    this.element.classList.add("failed");
    const again = () => {
      this.#cancelled = undefined;
      redraw();
    };
    fill(this.note, el(`p.${kind}`, el("span", message), action && button("", again, { "data-key": "again" }, action)));
  }

  hide() {
    this.#shown = ++this.#latest;
    this.#follow(undefined);
    this.#busy(false);
    [this.#drawn, this.#cancelled] = [[], undefined];
    this.element.hidden = true;
    fill(this.body);
    fill(this.note);
  }

  #failed(error) {
    if (error.name === "AbortError") {
      this.fail("Cancelled.", "Start again", "stopped");
      this.#cancelled = this.#asked;
      if (document.activeElement === document.body) this.note.querySelector("button").focus({ preventScroll: true });
    } else if (blame(this.element.closest("main"), error)) this.hide();
    else this.fail(reworded(error), !error.final && "Try again");
  }

  #follow(call) {
    call?.join(this);
    if (this.#call !== call) this.#call?.leave(this);
    this.#call = call;
    this.#watch(call?.settled ? undefined : call);
  }

  #watch(call) {
    if (call === this.#watched) return;
    this.#unwatch?.();
    [this.#watched, this.#unwatch] = [call, call && watch(this.waiting, call, this.doing)];
  }

  #busy(waiting) {
    if (this.element.classList.contains("failed")) fill(this.note);
    this.element.hidden = false;
    this.element.classList.remove("failed");
    this.element.setAttribute("aria-busy", waiting);
    if (!waiting) this.#watch(undefined);
  }
}

export const hide = (...panels) => panels.forEach((panel) => panel.hide());
