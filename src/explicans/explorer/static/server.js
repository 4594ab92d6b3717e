// Questions for the server. Each is asked once, and its work is stopped as soon as nobody waits for it.

const REMEMBERED = 200;
const calls = new Map();
const constants = new Map();

async function request(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is explicans serve still running?");
  });
  const header = (name, otherwise) => JSON.parse(response.headers.get(`Explicans-${name}`) ?? otherwise);
  const data = await response.json();
  if (response.ok) return { data, warnings: header("Warnings", "[]") };
  throw Object.assign(new Error(data.error), { final: [413, 422].includes(response.status), field: header("Field", "null") });
}

/** What stays the same while the server runs. Nothing, if it does not answer. */
export function constant(path) {
  if (!constants.has(path)) {
    const forget = () => void constants.delete(path);
    constants.set(path, request(path).then(({ data }) => data, forget));
  }
  return constants.get(path);
}

export class Call {
  #stop = new AbortController();
  #name = Math.random().toString(36).slice(2);
  #waiting = new Set();
  settled = false;

  /** The call that is under way or answered for this question, or else a new one. */
  static of(path, body) {
    const key = path + body;
    const call = calls.get(key) ?? new Call(path, body);
    calls.delete(key); // and set again, so that the least recently used is first
    calls.set(key, call);
    if (calls.size > REMEMBERED) calls.delete(calls.keys().next().value);
    const forget = () => calls.get(key) === call && calls.delete(key);
    call.#stop.signal.onabort = forget;
    call.answer.catch(forget);
    return call;
  }

  constructor(path, body) {
    const headers = { "Content-Type": "application/json", "Explicans-Work": this.#name };
    this.answer = request(path, { method: "POST", headers, body, signal: this.#stop.signal }).finally(() => {
      this.settled = true;
    });
  }

  join(waiter) {
    this.#waiting.add(waiter);
  }

  leave(waiter) {
    this.#waiting.delete(waiter);
    if (!this.#waiting.size) this.cancel();
  }

  /** The connection closes, which is what stops the server's work. */
  cancel() {
    if (!this.settled) this.#stop.abort();
  }

  progress() {
    return request(`page/progress/${this.#name}`).then(({ data }) => data, () => null);
  }
}
