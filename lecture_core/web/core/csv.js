// CSV files that are safe to open in a spreadsheet.

/** @import { ChartData } from "../contract.js" */

/** @param {number | string | null | undefined} value */
function cell(value) {
  if (value === null || value === undefined) return "";
  if (typeof value === "number" || value === "inf" || value === "-inf") return String(value);
  // A spreadsheet would run text that begins like a formula.
  return `"${value.replace(/^\s*[=+@-]/, "'$&").replaceAll('"', '""')}"`;
}

/** @param {(number | string | null | undefined)[][]} rows */
export function csvOf(rows) {
  // The byte order mark tells Excel that it is UTF-8.
  return `\ufeff${rows.map((row) => `${row.map(cell).join()}\r\n`).join("")}`;
}

/** @param {ChartData} data */
export function asCsv({ headings, series }) {
  const rows = series.flatMap(({ name, columns }) => {
    const length = Math.max(...columns.map((column) => column.length));
    return Array.from({ length }, (_, row) => [name, ...columns.map((column) => column[row])]);
  });
  return csvOf([["series", ...headings], ...rows]);
}
