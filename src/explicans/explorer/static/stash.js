// A document is too long for the address. It stays in this tab, and the address has `source.kept=NAME`.

const LONGEST = 4000;
const SUFFIX = ".kept";
const names = new Map(); // by text
const texts = new Map();

export const shortened = (values) =>
  Object.entries(values).map(([key, text]) => (text.length > LONGEST ? [key + SUFFIX, nameOf(text)] : [key, text]));

export function restored(entries) {
  const [values, lost] = [{}, []];
  for (const [written, value] of entries) {
    const key = written.endsWith(SUFFIX) ? written.slice(0, -SUFFIX.length) : written;
    const text = key === written ? value : (texts.get(value) ?? stored(() => sessionStorage.getItem(value)));
    if (text) values[key] = text;
    else if (key !== written) lost.push(key);
    if (text && key !== written) names.set(text, value);
  }
  return { values, lost };
}

function nameOf(text) {
  if (!names.has(text)) {
    const name = Math.random().toString(36).slice(2, 12);
    names.set(text, name);
    texts.set(name, text);
    stored(() => sessionStorage.setItem(name, text));
  }
  return names.get(text);
}

/** Storage may be blocked or full, and a text then lasts until a reload. */
function stored(act) {
  try {
    return act();
  } catch {
    return undefined;
  }
}
