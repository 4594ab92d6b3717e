// Mouse, touch and keyboard on a plot's canvas.

const PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };
// In pixels: how far a click may move, and how far from a point it still hits it.
const MOUSE = { slip: 5, reach: 14 };
const FINGER = { slip: 12, reach: 26 };

export function attach(plot, canvas) {
  const pointers = new Map();
  let moved = 0;
  const on = (type, handle) => canvas.addEventListener(type, handle, { passive: false });

  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    moved = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  on("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    if (!pointers.has(pointerId)) return plot.hover(plot.closest(x, y, MOUSE.reach));
    const [oldX, oldY] = pointers.get(pointerId);
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    pointers.set(pointerId, [x, y]);
    moved += Math.hypot(x - oldX, y - oldY);
    if (!other) return plot.pan(x - oldX, y - oldY);
    const gap = (fromX, fromY) => Math.max(Math.hypot(fromX - other[0], fromY - other[1]), 1);
    return plot.zoom(gap(x, y) / gap(oldX, oldY), ...other);
  });
  on("pointerup", (event) => {
    const { slip, reach } = event.pointerType === "touch" ? FINGER : MOUSE;
    if (pointers.delete(event.pointerId) && moved < slip && event.button === 0) {
      plot.pick(plot.closest(event.offsetX, event.offsetY, reach), event.shiftKey);
    }
  });
  on("pointercancel", (event) => pointers.delete(event.pointerId));
  on("pointerleave", (event) => event.pointerType === "touch" || plot.hover());
  on("blur", () => plot.hover());
  on("wheel", (event) => {
    event.preventDefault();
    const rate = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002; // lines, a pinch, or pixels
    plot.zoom(Math.exp(-rate * event.deltaY), event.offsetX, event.offsetY);
  });
  on("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in PANS) plot.pan(...PANS[event.key].map((sign) => 24 * sign));
    else if (event.key in ZOOMS) plot.zoom(ZOOMS[event.key]);
    else if (event.key === "0") plot.reset();
    else if (event.key === "Enter") plot.pick(plot.central(), event.shiftKey);
    else return;
    event.preventDefault();
    plot.hover(plot.central());
  });
}
