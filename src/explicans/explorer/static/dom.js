// Elements are made here and nowhere else, and a string only ever becomes a text node.

const DRAWN = ["svg", "path"];
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export const byId = (id) => document.getElementById(id);

const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `el("p.quiet", {title: "..."}, "text", child)`. `vars` sets CSS variables, and `onclick` a listener. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = DRAWN.includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const { vars = {}, ...attributes } = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of nodes(children)) element.append(child);
  return element;
}

/** Replaces an element's children. The keyboard's focus passes to the new one with the same `data-key`. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...nodes(children));
  if (key) [...element.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key)?.focus({ preventScroll: true });
}

export const button = (selector, onclick, attributes, ...children) =>
  el(`button${selector}`, { type: "button", onclick, ...attributes }, ...children);

/** The attributes that make a button of words inside a sentence. A real one would not wrap with its line. */
export function pressable(onclick) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onclick(event);
  };
  return { role: "button", tabindex: 0, onclick, onkeydown };
}

/** The attributes that call `act(true)` while the mouse, a finger or the keyboard is on an element. */
export function attended(act) {
  const leave = ({ currentTarget, type }) => act(type !== "blur" && currentTarget === document.activeElement);
  return { tabindex: 0, onpointerenter: () => act(true), onfocus: () => act(true), onpointerleave: leave, onblur: leave };
}

/** Makes one stop for Tab of the many buttons in an element. The arrow keys move among them. */
export function roving(element) {
  const items = [...element.querySelectorAll("button, [role=button]")];
  const rest = (on) => items.forEach((item) => (item.tabIndex = item === on ? 0 : -1));
  rest(items[0]);
  element.addEventListener("focusin", ({ target }) => items.includes(target) && rest(target));
  element.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    items[items.indexOf(event.target) + STEPS[event.key]]?.focus();
  });
  return element;
}

export function offer(select, options, value) {
  const key = JSON.stringify(options);
  if (select.offered !== key) fill(select, options.map(([value, name]) => el("option", { value }, name)));
  select.offered = key;
  select.value = value;
}

/** Scrolls no further than it takes to show an element's first `height` pixels. On a phone it is often below. */
export function bring(element, height = 260) {
  if (!element.checkVisibility()) return;
  const pane = element.parentElement.scrollHeight > element.parentElement.clientHeight + 1 ? element.parentElement : window;
  const box = element.getBoundingClientRect();
  const below = box.top + Math.min(box.height, height) + 24 - innerHeight;
  if (below > 0 || box.top < 0) pane.scrollBy({ top: Math.min(box.top - 12, Math.max(below, 0)) });
}

/** Scrolls a box, and not the page, until `target` is in the middle of it. */
export function centre(box, target) {
  if (target) box.scrollTo({ top: target.offsetTop - Math.max(box.clientHeight - target.offsetHeight, 0) / 2 });
}

export function save(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
