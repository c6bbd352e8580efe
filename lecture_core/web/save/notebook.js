// A view as a Jupyter notebook: its script, which ends by drawing its charts, and then the live picture.

/**
 * @param {string} title
 * @param {string} link Relative to the app.
 * @param {string} script
 * @returns {string} The text of an .ipynb file.
 */
export function asNotebook(title, link, script) {
  // Two blank lines part the definitions from the run.
  const run = script.lastIndexOf("\n\n\n");
  const parts = [
    ["markdown", `# ${title}\n\nA view of Covariate Shift Lab. Run it where the course is installed.`],
    ["markdown", "## The experiment"],
    ["code", script.slice(0, Math.max(run, 0))],
    ["markdown", "## Run it\n\nChange a setting here, or the code above, and the charts follow."],
    ["code", script.slice(Math.max(run, 0))],
    ["code", "notebook.summarised(result)"],
    ["markdown", "## The live picture\n\nIt runs the course's own code, and needs the `notebook` extra."],
    ["code", `view = notebook.show(${JSON.stringify(link)})\nview`],
  ];
  const cells = parts.map(([kind, source], place) => ({
    cell_type: kind,
    id: `cell-${place + 1}`,
    metadata: {},
    ...(kind === "code" ? { execution_count: null, outputs: [] } : {}),
    source: source.trim().split(/(?<=\n)/),
  }));
  const metadata = {
    kernelspec: { name: "python3", display_name: "Python 3", language: "python" },
    language_info: { name: "python" },
  };
  return `${JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
}
