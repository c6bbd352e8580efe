// Assignments on their way in and out. The server reads and writes them.

/**
 * @import { AssignmentReading, HomeworkRefusal } from "../contract.js"
 * @import { App } from "../core/app.js"
 */

const MOST_SENT = 100000; // the server's limit is lower, and it names it

export const NO_ANSWER = { refusal: "The server did not answer: try again in a moment." };

/**
 * @param {App} app
 * @param {"file" | "json" | "link"} form
 * @param {Blob | string} body
 * @returns {Promise<AssignmentReading | HomeworkRefusal>}
 */
export async function readAssignment({ host }, form, body) {
  return (await host.server?.readAssignment(form, body.slice(0, MOST_SENT)).catch(() => null)) ?? NO_ANSWER;
}

/**
 * @param {string} extension
 * @param {string[]} parts
 */
export function fileName(extension, ...parts) {
  const words = parts.map((part) =>
    (part.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-").slice(0, 30),
  );
  return `${words.filter(Boolean).join("_") || "homework"}.${extension}`;
}
