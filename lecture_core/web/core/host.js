// What the app needs of the place where it runs. `hosts/` has the live server, a folder and a single file.

/**
 * @import { BuildVerdict, Environment, Frame, LessonData, Link, QrCode, Report, Part, ProblemData,
 *   TourReading, TourRefusal } from "../contract.js"
 * @import { ClassPicture, MaterialData, PollRequest, RoomKeys, Tally } from "../contract.js"
 * @import { AssignmentReading, HomeworkRefusal, Paper, PaperRequest } from "../contract.js"
 */

/**
 * @typedef {object} FrameOptions
 * @property {boolean} [ahead] Ask at the lowest priority. The answer is null if there is no time to spare.
 * @property {boolean} [withData] Its charts must have their data, for a download.
 * @property {AbortSignal} [signal]
 * @property {(report: Report) => void} [onProgress]
 */

/**
 * What only a running Python can do.
 * @typedef {object} Server
 * @property {(link: Link) => Promise<Frame>} commitRound
 * @property {(lesson: string, weights: Blob) => Promise<BuildVerdict>} judgeWeights
 * @property {(form: "file" | "json" | "link", body: Blob | string) => Promise<TourReading | TourRefusal>} readTour
 * @property {(lesson: string, kind: string, seed: number) => Promise<ProblemData>} problem
 * @property {(form: "file" | "json" | "link", body: Blob | string) => Promise<AssignmentReading | HomeworkRefusal>} readAssignment
 * @property {(asked: PaperRequest) => Promise<Paper | HomeworkRefusal>} paper
 * @property {(link: string) => Promise<QrCode>} qrCode
 * @property {(markdown: MaterialData) => Promise<MaterialData>} renderMaterial
 * @property {() => Promise<RoomKeys>} newRoom
 * @property {(room: RoomKeys, poll: string, step: "open" | "tally" | "close", request?: PollRequest) => Promise<Tally>} askRoom
 * @property {(room: RoomKeys, poll: string) => Promise<ClassPicture>} classPicture
 * @property {(room: RoomKeys) => Promise<null>} endRoom
 * @property {(lesson: string, link: Link, lead: string) => Promise<SingleFileParts>} singleFile
 */

/** @typedef {{ page: string, part: Part, links: Link[] }} SingleFileParts */

/**
 * @typedef {object} Host
 * @property {URL} base The folder of the pages' addresses.
 * @property {Environment} environment
 * @property {Server | null} server
 * @property {string | null} onlyView As "lesson.view", if it has no other.
 * @property {(href: string) => string} pageOf The page that an address names, as the live app spells it.
 * @property {(href: string) => URL} locate Where an address of the live app is here.
 * @property {() => void} showPage Show the page that the address bar names.
 * @property {(view: string) => boolean} holdsView For a view as "lesson.view".
 * @property {(lesson: string, link: Link) => boolean} holds For a picture of the page on show.
 * @property {(lesson: string, link: Link, options: FrameOptions) => Promise<Frame | null>} frame
 * @property {() => Promise<string>} [plotlyAddress] If the environment's is not that of a plain script.
 * @property {(lesson: string) => Promise<LessonData>} lesson
 */

/** Why a host gave no answer. A copy with no server says "absent" of what it does not hold. */
export class Trouble extends Error {
  /**
   * @param {"busy" | "lost" | "unreachable" | "absent"} kind
   * @param {{ status: number, message: string } | null} [refusal] If the server has said why.
   */
  constructor(kind, refusal = null) {
    super(kind);
    this.kind = kind;
    this.refusal = refusal;
  }
}

/** @param {unknown} error */
export function kindOf(error) {
  return error instanceof Trouble ? error.kind : "lost";
}
