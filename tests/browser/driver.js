// Drives the stage from inside the page, where a step costs far less than through Playwright.
window.driver = (() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const text = (selector) => document.querySelector(selector).textContent;

  async function drawn() {
    do await new Promise(requestAnimationFrame);
    while (document.querySelector("[data-behind]"));
  }

  // The shape, place and words of all that Plotly has drawn.
  const marks = () =>
    all(".lab-plot").map((plot) =>
      all(".main-svg :is(.cartesianlayer, .shapelayer, .infolayer) :is(path, text, image)", plot)
        .filter((mark) => mark.getBoundingClientRect().width + mark.getBoundingClientRect().height > 0)
        .map((mark) => {
          const { x, y, width, height } = mark.getBoundingClientRect();
          const ink = [mark.style.fill, parseFloat(mark.style.strokeWidth) ? mark.style.stroke : ""];
          const origin = plot.getBoundingClientRect();
          const place = [x - origin.x, y - origin.y, width, height].map(Math.round);
          return [place, mark.textContent, mark.getAttribute("d"), mark.href?.baseVal, ink].join();
        })
        .sort(),
    );

  async function picture() {
    const page = location.pathname.slice(1).replaceAll("-", "_") || "start";
    const { summary } = await (await fetch(`lab-frames/${page}${location.search}`)).json();
    const shown = all(".lab-main :is(input, select)");
    return {
      link: Object.fromEntries(new URLSearchParams(location.search)),
      marks: marks(),
      titles: all(".lab-picture :is(figcaption, .lab-legend)").map((part) => part.textContent),
      summary: text(".lab-summary"),
      served: new DOMParser().parseFromString(summary, "text/html").body.textContent,
      remarks: text(".lab-warnings") + text(".lab-preset-note"),
      controls: shown.map((input) => [input.name, input.value, input.checked, input.ariaValueText]),
      lowestControl: Math.max(...shown.map((input) => input.getBoundingClientRect().bottom)),
    };
  }

  async function movedAndFresh(view) {
    document.querySelector(`.lab-views a[href="?view=${view}"]`)?.click();
    await drawn();
    all("[data-preset]").at(-1).click();
    await drawn();
    const lead = document.querySelector("input[type=range]");
    lead[lead.value === lead.min ? "stepUp" : "stepDown"]();
    lead.dispatchEvent(new Event("input"));
    await drawn();
    const moved = await picture();

    // A new stage, with new inputs and new plots, which knows only the address.
    const parent = document.querySelector(".lab-stage").closest(".lab-part").parentNode;
    const { app, mount } = await window.load("hosts/streamlit");
    const part = await (await fetch(`lab-parts/${app.picture.lesson.name}`)).json();
    mount(parent, { ...part, environment: app.host.environment, another: Math.random() });
    await drawn();
    return [moved, await picture()];
  }

  return { marks, movedAndFresh };
})();
