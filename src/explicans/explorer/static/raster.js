// Points are written straight into pixels: a canvas path for each is too slow for a large corpus.

export const COLOURS = 7; // series n has colour n % 7 and shape n / 7, so that no two look alike
export const FOUND = -1; // in no series, but matched by a search
export const PLAIN = -2;
export const FAINT = -3;
const FEW = 400;

// How far outside a disc, a square and a triangle of about equal area a pixel lies.
const SHAPES = [
  (x, y, r) => Math.hypot(x, y) - r,
  (x, y, r) => Math.max(Math.abs(x), Math.abs(y)) - 0.88 * r,
  (x, y, r) => Math.max(y, 0.866 * Math.abs(x) - 0.5 * y) - 0.72 * r,
];

export const seriesClass = (series) => `series-${series % COLOURS}.shape-${Math.floor(series / COLOURS)}`;

function sprite(shape, radius, opacity, width) {
  const reach = Math.ceil(1.5 * radius);
  const offsets = [];
  const alphas = [];
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const cover = Math.min(0.5 - SHAPES[shape](x, y, radius), 1);
      if (cover <= 0) continue;
      offsets.push(4 * (y * width + x));
      alphas.push(Math.round(256 * cover * opacity));
    }
  }
  return { reach, offsets: Int32Array.from(offsets), alphas: Int32Array.from(alphas) };
}

/** `layers` maps a series to its points, back to front. `xs`, `ys` and `radius` are in CSS pixels. */
export function rasterize(image, layers, xs, ys, radius, ratio, palette) {
  const { data, width, height } = image;
  new Uint32Array(data.buffer).fill(new Uint32Array(Uint8Array.of(...palette.card, 255).buffer)[0]);
  const lit = xs.length - (layers[0][0] === FAINT ? layers[0][1].length : 0);
  const least = lit < FEW ? 2.5 : 0; // a few points among many faint ones must still be seen
  for (const [series, points] of layers) {
    const own = series >= 0;
    const [red, green, blue] = own ? palette.series[series % COLOURS] : palette[series === FOUND ? "ink" : "plain"];
    const shape = own ? Math.floor(series / COLOURS) : 0;
    const opacity = own ? 0.88 : series === FAINT ? 0.25 : 0.6;
    const size = series < FOUND ? 0.8 * radius : Math.max(radius, least);
    const { reach, offsets, alphas } = sprite(shape, size * ratio, opacity, width);
    for (const point of points) {
      const x = Math.round(xs[point] * ratio);
      const y = Math.round(ys[point] * ratio);
      if (x < reach || y < reach || x >= width - reach || y >= height - reach) continue;
      const centre = 4 * (y * width + x);
      for (let pixel = 0; pixel < offsets.length; pixel++) {
        const at = centre + offsets[pixel];
        const alpha = alphas[pixel];
        data[at] += ((red - data[at]) * alpha) >> 8;
        data[at + 1] += ((green - data[at + 1]) * alpha) >> 8;
        data[at + 2] += ((blue - data[at + 2]) * alpha) >> 8;
      }
    }
  }
}
