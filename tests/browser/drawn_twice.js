// Draws charts with the canvas and then with Plotly, and says how far each text has moved between the two.
(() => {
  let life = new AbortController();
  const words = (text) => text.replaceAll("\u200b", "").trim();

  function startsOfPlotlysText(plot) {
    const origin = plot.getBoundingClientRect();
    return [...plot.querySelectorAll("text")].flatMap((text) => {
      const first = [...text.textContent].findIndex((letter) => letter !== "\u200b");
      if (first < 0 || !text.getNumberOfChars()) return [];
      const { x, y } = text.getStartPositionOfChar(first).matrixTransform(text.getScreenCTM());
      const kind = text.closest("g[class]").getAttribute("class").split(" ")[0];
      return [{ kind, text: words(text.textContent), x: x - origin.x, y: y - origin.y }];
    });
  }

  window.drawTwice = async (charts) => {
    const { ChartRow } = await window.load("charts/row");
    const { app } = await window.load("hosts/streamlit");
    life.abort();
    life = new AbortController();
    document.getElementById("drawn-twice")?.remove();
    const row = Object.assign(document.createElement("div"), { id: "drawn-twice", className: "lab-charts" });
    row.style.width = "840px";
    document.querySelector(".lab-part").prepend(row);

    const written = new Map();
    const pens = CanvasRenderingContext2D.prototype;
    const { fillText, clearRect } = pens;
    pens.clearRect = function (...area) {
      written.set(this.canvas, []);
      clearRect.apply(this, area);
    };
    pens.fillText = function (text, x, y) {
      const point = this.getTransform().transformPoint({ x, y });
      written.get(this.canvas).push({ text: words(text), x: point.x, y: point.y });
      fillText.call(this, text, x, y);
    };
    new ChartRow(app, row, life.signal).show(charts);
    for (let calm = 0; calm < 3; calm = "behind" in row.dataset ? 0 : calm + 1)
      await new Promise(requestAnimationFrame);
    Object.assign(pens, { fillText, clearRect });

    return [...row.querySelectorAll("figure")].flatMap((figure) => {
      const ours = written.get(figure.querySelector(".lab-sketch"));
      return startsOfPlotlysText(figure.querySelector(".lab-plot")).map(({ kind, text, x, y }) => {
        const moves = ours
          .filter((own) => own.text && text.startsWith(own.text))
          .map((own) => [x - own.x, y - own.y]);
        const [nearest = [null, null]] = moves.sort(
          (one, other) => Math.hypot(...one) - Math.hypot(...other),
        );
        return [kind, text, ...nearest];
      });
    });
  };

  window.showCanvas = () => {
    for (const figure of document.querySelectorAll("#drawn-twice figure"))
      figure.classList.add("lab-sketched");
  };
})();
