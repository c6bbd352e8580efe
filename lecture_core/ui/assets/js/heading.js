// The heading's buttons, and the bar of views.

import { address, flush, linkOf, setProjector, state } from "./link.js";
import { assign, base, copyText, element, on, onActions, openDialog } from "./page.js";
import { progress } from "./progress.js";

const modes = document.documentElement.classList;

// The view that the address names, or else the one that the page opens with.
export function currentTab(root) {
  const views = [...root.querySelectorAll(".lab-views a")].map((tab) => linkOf(tab.href).view);
  return views.find((view) => view === linkOf(location.href).view) ?? root.querySelector(".lab-views")?.dataset.opens;
}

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

export function mountHeading(root, signal) {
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

  const markTabs = () => {
    for (const tab of root.querySelectorAll(".lab-views a")) {
      const { view } = linkOf(tab.href);
      const isNew = view === currentTab(root) && !tab.ariaCurrent;
      tab.ariaCurrent = view === currentTab(root) ? "page" : null;
      tab.dataset.state = progress.views[`${state.lesson?.name}.${view}`] ?? "";
      if (isNew) tab.parentNode.scrollTo(tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2, 0);
    }
  };
  on("address", markTabs, signal);
  on("progress", markTabs, signal);
  markTabs();
}
