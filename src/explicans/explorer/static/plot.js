// The map on a canvas: points by series, labels that avoid each other, and marks on top.

import { button, el } from "./dom.js";
import { attach } from "./gestures.js";
import { COLOURS, FAINT, rasterize } from "./raster.js";

const MARGIN = 24; // and above and below, the height of the zoom buttons too
const STRETCH = 1.7; // t-SNE's axes mean nothing, so the map may widen this much to fill its box
const READABLE = 70; // with no more points than this in sight, faint ones aside, their sentences are written out
const WHOLE = { x: 0, y: 0, scale: 1 };
const [LEAST, MOST] = [0.7, 400]; // of the zoom
const NUDGES = [-14, 22, -26, 34]; // places tried for a label, in pixels below its own
const HELP = "Map of the corpus. Arrow keys pan, plus and minus zoom, Enter picks the point at the centre.";

export class Plot {
  #view = { ...WHOLE };
  #stale = true; // the points must be drawn again, and not only the marks
  #frame;
  #hovered;

  /** `onMove` is given the view as text, which `look` takes back. */
  constructor(box, { onPick, onMove } = {}) {
    this.canvas = el("canvas", { tabindex: 0, role: "application", "aria-label": HELP });
    this.tip = el("div.tip", { role: "status", hidden: "" });
    const tools = [
      ["+", "Zoom in", () => this.zoom(1.6)],
      ["−", "Zoom out", () => this.zoom(1 / 1.6)],
      ["Fit", "Fit the whole map", () => this.reset()],
    ].map(([text, title, act]) => button("", act, { title, "aria-label": title }, text));
    this.tools = el("div.tools", tools);
    box.append(this.canvas, this.tip, this.tools);
    Object.assign(this, { box, onPick, onMove, pen: this.canvas.getContext("2d") });
    attach(this, this.canvas);
    new ResizeObserver(() => this.#request(true)).observe(box);
    addEventListener("theme", () => {
      this.palette = undefined;
      this.#request(true);
    });
  }

  /** `series` has a number for each point. A mark is `{at, text}`, and a `link` joins two places. */
  show(chart, series, { labels = [], marks = [], links = [], track = [], cursor } = {}) {
    if (chart !== this.chart) {
      this.chart = chart;
      this.look();
      this.#hovered = undefined;
      this.#stale = true;
      this.xs = new Float32Array(chart.points.length);
      this.ys = new Float32Array(chart.points.length);
      this.extent = [0, 1].map((axis) => chart.points.reduce((most, at) => Math.max(most, Math.abs(at[axis])), 0.1));
      for (const at of track) this.extent = this.extent.map((most, axis) => Math.max(most, Math.abs(at[axis])));
    }
    const recoloured = series.length !== this.series?.length || series.some((one, at) => one !== this.series[at]);
    if (recoloured) {
      const layers = new Map();
      series.forEach((one, point) => (layers.get(one) ?? layers.set(one, []).get(one)).push(point));
      this.layers = [...layers].sort(([first], [second]) => first - second);
    }
    this.series = series;
    this.scene = { labels, marks, links, track, cursor };
    this.#request(recoloured);
  }

  pan(right, down) {
    if (!this.units) return;
    const within = (value) => Math.max(-1, Math.min(1, value));
    this.#view.x = within(this.#view.x - right / (this.units[0] * this.#view.scale));
    this.#view.y = within(this.#view.y - down / (this.units[1] * this.#view.scale));
    this.#hovered = undefined;
    this.#moved();
  }

  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.#view.scale;
    this.#view.scale = Math.max(LEAST, Math.min(MOST, before * factor));
    const slip = 1 - this.#view.scale / before; // keeps the place under (x, y) where it is
    this.pan((x - this.width / 2) * slip, (y - this.height / 2) * slip);
  }

  reset() {
    this.#view = { ...WHOLE };
    this.#moved();
  }

  look(view = "") {
    if (view === this.#written()) return;
    const [x, y, scale] = view.split(",").map(Number);
    const sound = Math.abs(x) <= 1 && Math.abs(y) <= 1 && scale >= LEAST && scale <= MOST;
    this.#view = sound ? { x, y, scale } : { ...WHOLE };
    this.#request(true);
  }

  /** Pans to a place that is out of sight. */
  reveal(at) {
    if (!this.units || this.#inSight(...this.#pixel(at))) return;
    [this.#view.x, this.#view.y] = at;
    this.#moved();
  }

  closest(x, y, reach) {
    let found;
    let least = reach * reach;
    for (let point = 0; point < (this.xs?.length ?? 0); point++) {
      const distance = (this.xs[point] - x) ** 2 + (this.ys[point] - y) ** 2;
      if (distance < least) [found, least] = [point, distance];
    }
    return found;
  }

  central() {
    if (this.#stale) this.#draw();
    return this.closest(this.width / 2, this.height / 2, Infinity);
  }

  hover(point) {
    if (point !== this.#hovered) this.#request(false);
    this.#hovered = point;
  }

  pick(point, second) {
    this.hover(point); // a finger has no other way to
    if (point !== undefined) this.onPick?.(point, second);
  }

  #written() {
    const view = Object.values(this.#view).join();
    return view === Object.values(WHOLE).join() ? "" : view;
  }

  /** Rounded as it is written, so that the address gives the very same picture. */
  #moved() {
    for (const [name, value] of Object.entries(this.#view)) this.#view[name] = Number(value.toFixed(6));
    this.onMove?.(this.#written());
    this.#request(true);
  }

  #request(stale) {
    this.#stale ||= stale;
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = undefined;
      this.#draw();
    });
  }

  #pixel([x, y]) {
    const { x: left, y: top, scale } = this.#view;
    return [this.width / 2 + (x - left) * this.units[0] * scale, this.height / 2 + (y - top) * this.units[1] * scale];
  }

  #inSight(x, y) {
    return x > 0 && y > 0 && x < this.width && y < this.height;
  }

  #draw() {
    if (!this.scene || !this.box.clientWidth || !this.box.clientHeight) return;
    this.palette ??= paletteOf(this.box);
    if (this.#stale) this.#drawPoints();
    this.#stale = false;
    const { pen, ratio } = this;
    const { labels, marks, links, track, cursor } = this.scene;
    pen.putImageData(this.image, 0, 0);
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    Object.assign(pen, { lineJoin: "round", textAlign: "center", textBaseline: "middle" });
    for (const link of links) this.#line(link, 1, []);
    for (const [, to] of links) this.#ring(this.#pixel(to), this.radius + 2, 1);
    this.#line(track, 1.75, [5, 3]);
    for (const at of track) this.#ring(this.#pixel(at), 2.5, 1.5, this.palette.card);
    const taken = marks.map(({ at }) => [...this.#pixel(at), 24, 24]);
    for (const { at, text } of labels) {
      const [x, y] = this.#pixel(at);
      NUDGES.some((down) => this.#label(text, [x, y + down], "600 13px", taken));
    }
    const longest = Math.min(48, Math.round(this.width / 14)); // on a phone, longer ones would cover the map
    for (const point of this.onPick ? this.readable : []) {
      const text = this.chart.texts[point];
      const short = text.length > longest ? `${text.slice(0, longest - 2)}…` : text;
      this.#label(short, [this.xs[point], this.ys[point] - this.radius - 9], "12px", taken);
    }
    if (cursor) this.#ring(this.#pixel(cursor), 14, 2.5);
    for (const { at, text } of marks) this.#mark(this.#pixel(at), text);
    this.#showTip();
  }

  #drawPoints() {
    const { canvas, chart, xs, ys } = this;
    [this.width, this.height, this.ratio] = [this.box.clientWidth, this.box.clientHeight, Math.min(devicePixelRatio, 2)];
    const [wide, high] = [this.width, this.height].map((side) => Math.round(side * this.ratio));
    if (this.image?.width !== wide || this.image.height !== high) {
      [canvas.width, canvas.height] = [wide, high];
      this.image = new ImageData(wide, high);
    }
    const room = [this.width / 2, this.height / 2 - this.tools.offsetHeight];
    const fit = room.map((half, axis) => Math.max(half - MARGIN, 1) / this.extent[axis]);
    this.units = fit.map((unit) => Math.min(unit, STRETCH * Math.min(...fit)));
    const [left, top] = this.#pixel([0, 0]);
    const [across, down] = this.units.map((unit) => unit * this.#view.scale);
    const seen = [];
    for (let point = 0; point < xs.length; point++) {
      xs[point] = left + chart.points[point][0] * across;
      ys[point] = top + chart.points[point][1] * down;
      if (seen.length <= READABLE && this.series[point] !== FAINT && this.#inSight(xs[point], ys[point])) seen.push(point);
    }
    this.readable = seen.length <= READABLE ? seen : [];
    const spacing = Math.sqrt((this.width * this.height * this.#view.scale) / xs.length);
    this.radius = Math.max(1.2, Math.min(4.5, 0.7 + 0.13 * spacing));
    rasterize(this.image, this.layers, xs, ys, this.radius, this.ratio, this.palette);
  }

  #line(places, lineWidth, dashes) {
    const { pen } = this;
    Object.assign(pen, { lineWidth, strokeStyle: css(this.palette.ink) });
    pen.setLineDash(dashes);
    pen.beginPath();
    for (const at of places) pen.lineTo(...this.#pixel(at));
    pen.stroke();
    pen.setLineDash([]);
  }

  #ring([x, y], radius, lineWidth, inside) {
    const { pen } = this;
    Object.assign(pen, { lineWidth, strokeStyle: css(this.palette.ink) });
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    if (inside) {
      pen.fillStyle = css(inside);
      pen.fill();
    }
    pen.stroke();
  }

  #mark(pixel, text) {
    if (!text) return this.#ring(pixel, 8, 2.5);
    this.#ring(pixel, 9, 1, this.palette.ink);
    Object.assign(this.pen, { font: `700 12px ${this.palette.font}`, fillStyle: css(this.palette.card) });
    return this.pen.fillText(text, pixel[0], pixel[1] + 0.5);
  }

  #label(text, [centre, y], font, taken) {
    const { pen, palette } = this;
    if (!this.#inSight(centre, y)) return false;
    pen.font = `${font} ${palette.font}`;
    const width = pen.measureText(text).width + 8;
    const x = Math.max(width / 2, Math.min(this.width - width / 2, centre));
    const overlaps = ([atX, atY, wide, high]) =>
      2 * Math.abs(atX - x) < wide + width && 2 * Math.abs(atY - y) < high + 17;
    if (taken.some(overlaps)) return false;
    taken.push([x, y, width, 17]);
    Object.assign(pen, { lineWidth: 5, strokeStyle: css(palette.card), fillStyle: css(palette.ink) });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
    return true;
  }

  #showTip() {
    const point = this.#hovered;
    const { tip, xs, ys } = this;
    tip.hidden = point === undefined;
    this.canvas.classList.toggle("over", !tip.hidden && Boolean(this.onPick));
    if (tip.hidden) return;
    this.#ring([xs[point], ys[point]], this.radius + 3, 1.5);
    if (tip.textContent !== this.chart.texts[point]) tip.textContent = this.chart.texts[point];
    const left = Math.max(4, Math.min(xs[point] - tip.offsetWidth / 2, this.width - tip.offsetWidth - 4));
    const above = ys[point] - tip.offsetHeight - 12;
    tip.style.translate = `${left}px ${above < 0 ? ys[point] + 14 : above}px`;
  }
}

const css = (channels) => `rgb(${channels})`;

function paletteOf(box) {
  const probe = box.appendChild(el("i"));
  const colour = (name) => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color.match(/\d+/g).slice(0, 3).map(Number);
  };
  const series = Array.from({ length: COLOURS }, (_, number) => colour(`series-${number}`));
  const palette = { series, card: colour("card"), ink: colour("ink"), plain: colour("point") };
  probe.remove();
  return { ...palette, font: getComputedStyle(box).fontFamily };
}
