// A file, chosen or dropped on a field, becomes that field's text. The server reads it as the commands do.

import { button, el, fill } from "./dom.js";
import { blame, reworded } from "./faults.js";
import { type } from "./form.js";
import { watch } from "./progress.js";
import { Call, constant } from "./server.js";

export function acceptFiles(field, accept) {
  const note = el("div.note", { role: "status" });
  const picker = el("input", { type: "file", accept, hidden: "", onchange: () => read(picker.files[0]) });
  const label = `Open a file for the ${field.name}`;
  field.closest(".field").append(button(".plain.small.corner", () => picker.click(), { "aria-label": label }, "Open a file"), picker, note);
  const carriesFile = (event) => event.dataTransfer.types.includes("Files");
  field.addEventListener("dragover", (event) => carriesFile(event) && event.preventDefault());
  field.addEventListener("drop", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    read(event.dataTransfer.files[0]);
  });
  field.addEventListener("input", () => fill(note));

  let call;
  async function read(file) {
    if (!file) return;
    call?.cancel();
    let unwatch;
    try {
      const most = (await constant("page/status"))?.largest_file;
      if (file.size > most) throw new Error(`${file.name} is too large; the limit is ${most / 1e6} MB`);
      const body = JSON.stringify({ name: file.name, content: await base64(file), field: field.name });
      call = new Call("page/read", body);
      unwatch = watch(note, call, "reading the file");
      const { data, warnings } = await call.answer;
      type(field, data);
      fill(note, warnings.map((message) => el("p.warning", reworded({ message }))));
    } catch (error) {
      if (error.name !== "AbortError") blame(field.closest("main"), { message: error.message, field: field.dataset.field });
    } finally {
      unwatch?.();
      picker.value = ""; // so that the same file can be chosen again
    }
  }
}

const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`));
    reader.readAsDataURL(file);
  });
