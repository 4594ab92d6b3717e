// What the server is doing for a call, how far it has come, and the way to stop it.

import { button, el } from "./dom.js";
import { capital, number } from "./words.js";

const EVERY = 500; // milliseconds, which also keeps a quick answer from flickering
const LOADING = " The first time ever, its backbone is downloaded.";

/** Puts a line into `place` for as long as the call lasts. Gives the function that takes it away. */
export function watch(place, call, doing) {
  const [text, clock, bar] = [el("span"), el("span.quiet"), el("progress", { "aria-label": "Progress" })];
  const line = el("div.progress", el("p", text, " ", clock), button(".small", () => call.cancel(), {}, "Cancel"), bar);
  const start = performance.now();
  let ended = false;
  let timer = setTimeout(async function poll() {
    const stage = await call.progress();
    if (ended) return;
    if (stage || !line.isConnected) {
      text.textContent = described(stage ?? {}, doing);
      if (stage?.total) Object.assign(bar, { max: stage.total, value: stage.done });
      else bar.removeAttribute("value");
    }
    clock.textContent = `${Math.round((performance.now() - start) / 1000)} s`;
    if (!line.isConnected) place.append(line);
    timer = setTimeout(poll, EVERY);
  }, EVERY);
  return () => {
    ended = true;
    clearTimeout(timer);
    line.remove();
  };
}

function described({ waiting, doing, done, total }, otherwise) {
  const count = total ? `: ${number(done)} of ${number(total)}` : done ? `: ${number(done)} so far` : "";
  if (waiting) return doing ? `Waiting while the server is ${doing}${count}.` : "Waiting for earlier work.";
  return `${capital(doing || otherwise)}${count}.${doing?.startsWith("loading") ? LOADING : ""}`;
}
