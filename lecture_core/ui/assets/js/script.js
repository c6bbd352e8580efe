// The script that reproduces the picture. It comes with each frame, and is shown when the slider rests.

import { state } from "./link.js";
import { copyText, element, on, onActions } from "./page.js";

const REST_MS = 200;
const KINDS = ["comment", "string", "keyword", "number"];
const KEYWORDS = "import|from|as|def|return|for|in|if|else|try|except|lambda|with|and|or|not|None|True|False";
const TOKEN = new RegExp(String.raw`(#.*)|("[^"\n]*"|'[^'\n]*')|\b(${KEYWORDS})\b|\b(\d[\d.]*(?:e-?\d+)?)`);

function coloured(source) {
  // Splitting gives plain text, and then one place for each kind of token.
  return source.split(TOKEN).map((text = "", index) => {
    const kind = KINDS[(index % (KINDS.length + 1)) - 1];
    return kind && text ? element("span", { className: `lab-${kind}` }, text) : text;
  });
}

export function mount(root, { file }, signal) {
  const code = root.querySelector("code");
  const update = () => code.replaceChildren(...coloured(state.frame?.script ?? "").filter(Boolean));
  let resting;
  on("frame", () => {
    clearTimeout(resting);
    if (state.gesture) resting = setTimeout(update, REST_MS);
    else update();
  }, signal);
  const download = () => {
    const href = URL.createObjectURL(new Blob([state.frame?.script ?? ""], { type: "text/x-python" }));
    element("a", { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };
  onActions(root, { download, copy: (button) => copyText(code, button) }, signal);
  update();
}
