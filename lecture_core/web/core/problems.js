// Judges the number that a student typed for a problem.

import { readings } from "./numbers.js";

/** @import { ProblemData } from "../contract.js" */

/** @param {ProblemData} problem */
export function precision({ decimals }) {
  return decimals ? `to ${decimals} decimal place${decimals > 1 ? "s" : ""}` : "as a whole number";
}

/**
 * @param {ProblemData} problem
 * @param {string} typed
 * @returns {{ kind: "unread" | "right" | "wrong", feedback: string }} The feedback is HTML, and may be empty.
 */
export function judge(problem, typed) {
  const { answer, slips, tolerance } = problem;
  const given = readings(typed, problem.inPerCent);
  const isNear = (/** @type {number} */ value, within = tolerance) =>
    given.some((each) => Math.abs(each - value) <= within);
  if (!given.length) return { kind: "unread", feedback: "Type one number, such as 0.25 or 1/4." };
  if (isNear(answer)) return { kind: "right", feedback: "" };
  const slip = slips.find(({ value }) => isNear(value));
  const isClose = problem.decimals > 0 && isNear(answer, Math.min(10 * tolerance, 0.05 * Math.abs(answer)));
  const rounding = `That is close. Keep more digits as you work, and answer ${precision(problem)}.`;
  return { kind: "wrong", feedback: slip?.feedback ?? (isClose ? rounding : "") };
}
