// The heading's buttons, and the bar of views.

import { address, flush, setProjector, state } from "./link.js";
import { assign, base, copyText, element, on, onActions, openDialog } from "./page.js";

const modes = document.documentElement.classList;
let hadFocus = false;

async function share(root) {
  flush();
  // Phones get the whole lesson, not the projector's cut of it.
  const link = state.link ? new URL(address(state.link, false), location.href).href : location.href;
  const [code, note] = [element("code", {}, link), element("p", { className: "lab-remark lab-warning" })];
  const copy = element("button", { type: "button", onclick: () => copyText(code, copy) }, "Copy the link");
  openDialog(root, state.link ? "Open this picture" : "Open this page", note, code, copy);
  try {
    const { image, warning } = await (await fetch(new URL(`lab-share?${new URLSearchParams({ link })}`, base))).json();
    note.innerHTML = warning;
    note.after(element("img", { className: "lab-qr", alt: "QR code of the link", src: image }));
  } catch {
    note.textContent = "The server gave no QR code. The link below still works.";
  }
}

export function mount(root, data, signal) {
  const label = (action, textContent) => assign(root.querySelector(`[data-action=${action}]`) ?? {}, { textContent });
  const place = root.querySelector("h1").appendChild(element("small"));
  const update = () => {
    label("text", modes.contains("lab-wide") ? "Show text" : "Hide text");
    label("projector", state.projector ? "Exit" : "Projector");
    const { view, frame } = state;
    const names = state.projector && view ? [view.title, view.presets[frame?.preset?.id]?.label] : [];
    assign(place, { textContent: names.filter(Boolean).map((name) => ` · ${name}`).join("") });
  };
  const text = () => update(modes.toggle("lab-wide"));
  onActions(root, { text, share: () => share(root), projector: () => setProjector(!state.projector) }, signal);
  on("projector", update, signal);
  on("frame", update, signal);
  update();

  // The bar is drawn anew for each view, and a keyboard must not lose its place in it.
  const current = root.querySelector("[aria-current]");
  if (hadFocus) current?.focus({ preventScroll: true });
  current?.parentNode.scrollTo(current.offsetLeft - (innerWidth - current.offsetWidth) / 2, 0);
  root.addEventListener("keydown", ({ key, target }) => (hadFocus = key === "Enter" && target.tagName === "A"));
  hadFocus = false;
}
