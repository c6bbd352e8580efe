// Written from each contract.py by `python -m tests.support.contract`. Do not edit it.

export type Link = Record<string, string>;

export type ControlData = SliderControl | NumbersControl | SeedControl | ChoiceControl | BoxesControl | ToggleControl;

/** Infinities are the strings "inf" and "-inf", since JSON has none. */
export interface ChartData {
  headings: Array<string>;
  series: Array<Series>;
}

/** One column for each heading. The columns are equally long, except that an unused one is empty. */
export interface Series {
  name: string;
  columns: Array<Array<number | string | null>>;
}

/** A stop as in a tour's file. Only the clicker's own walk through the presets has `preset`. */
export interface WrittenStop {
  link: string;
  title?: string;
  note?: string;
  question?: string;
  controls?: Array<string>;
  chart?: number;
  vote?: boolean;
  minutes?: number;
  card?: string;
  prompt?: string;
  options?: Array<string>;
  answer?: string;
  explanation?: string;
  preset?: string;
}

export interface WrittenTour {
  version: number;
  title: string;
  about?: string;
  stops: Array<WrittenStop>;
}

/** Where a handle lies along one axis, for each position of a setting or of one `part` of it. */
export interface BindingPart {
  name: string;
  part: number | null;
  places: Array<number>;
}

/** `at` and `bindings` have x first and then y. */
export interface HandlePart {
  at: Array<number>;
  role: string;
  label: string;
  bindings: Array<BindingPart | null>;
}

/** `figure` and `data` are JSON, so that the browser can compare them without reading them. The live app sends a lesson's `data` only when it is to be saved. `rows` counts its named rows, for which the page must find the height. A `large` one gets more. */
export interface ChartPart {
  title: string;
  key: string;
  alt: string;
  figure: string;
  data?: string;
  handles: Array<HandlePart>;
  rows: number;
  large: boolean;
}

export interface Tuned {
  value: number;
  text: string;
}

export interface PresetNote {
  id: string;
  note: string;
}

/** What is known before the experiment has run. The link names exactly the controls that apply. `sample` has, as HTML, each carried setting that is not the view's own. `overlays` and `notes` are HTML. */
export interface SettingsPart {
  link: Record<string, string>;
  preset: PresetNote | null;
  sample: Record<string, string>;
  overlays: string;
  notes: string;
}

/** While a frame is being computed: the share that is done, and what is being done. */
export interface Report {
  link: Record<string, string>;
  preset: PresetNote | null;
  sample: Record<string, string>;
  overlays: string;
  notes: string;
  progress: [number, string];
}

/** The result of a round of the challenge. `debrief` is HTML. */
export interface Commit {
  round: string;
  choice: string;
  scores: Record<string, number>;
  debrief: string;
  clues: Array<ChartPart>;
}

/** `summary`, `warnings` and `table` are HTML. `offered` narrows the options of a choice. With the values of `untuned` in its link, the picture is the same and needs no search for its settings. `activity` is what each student of a class can do with this picture on their phone. */
export interface DisplayPart {
  charts: Array<ChartPart>;
  summary: string;
  warnings: string;
  table: string;
  tuned: Record<string, Tuned>;
  offered: Record<string, Array<string>>;
  untuned?: Record<string, string>;
  met: boolean;
  activity?: "samples" | "attempts";
  failed?: boolean;
  script?: string;
  commit?: Commit;
}

/** All that the stage shows for a link, and a function of that link alone. */
export interface Frame {
  link: Record<string, string>;
  preset: PresetNote | null;
  sample: Record<string, string>;
  overlays: string;
  notes: string;
  charts: Array<ChartPart>;
  summary: string;
  warnings: string;
  table: string;
  tuned: Record<string, Tuned>;
  offered: Record<string, Array<string>>;
  untuned?: Record<string, string>;
  met: boolean;
  activity?: "samples" | "attempts";
  failed?: boolean;
  script?: string;
  commit?: Commit;
}

/** Controls with the same `drawing` make up one thing that the student shapes and the browser keeps. If it is spelled "name=option", choosing that option brings the latest one back. */
export interface CommonControl {
  default: string;
  carried: boolean;
  under: string | null;
  drawing: string | null;
}

export interface SliderControl {
  default: string;
  carried: boolean;
  under: string | null;
  drawing: string | null;
  kind: "slider";
  positions: Array<string>;
  automatic: string;
}

/** Several numbers that handles set, each with its positions. */
export interface NumbersControl {
  default: string;
  carried: boolean;
  under: string | null;
  drawing: string | null;
  kind: "numbers";
  parts: Array<Array<string>>;
}

export interface SeedControl {
  default: string;
  carried: boolean;
  under: string | null;
  drawing: string | null;
  kind: "seed";
  highest: number;
}

export interface ChoiceControl {
  default: string;
  carried: boolean;
  under: string | null;
  drawing: string | null;
  kind: "select" | "radios";
  options: Array<string>;
}

export interface BoxesControl {
  default: string;
  carried: boolean;
  under: string | null;
  drawing: string | null;
  kind: "boxes";
  none: string;
}

/** A long run has `outlasts`: the controls whose change does not end it. */
export interface ToggleControl {
  default: string;
  carried: boolean;
  under: string | null;
  drawing: string | null;
  kind: "toggle";
  on: string;
  off: string;
  outlasts: Array<string> | null;
}

export interface PresetData {
  label: string;
  link: Record<string, string>;
}

/** `html` is its panel of controls, and `text` its lesson as HTML. */
export interface ViewData {
  id: string;
  title: string;
  slow: boolean;
  controls: Record<string, SliderControl | NumbersControl | SeedControl | ChoiceControl | BoxesControl | ToggleControl>;
  opening: Record<string, string>;
  presets: Record<string, PresetData>;
  html: string;
  text: string;
}

/** `text` and `feedback` are HTML. */
export interface AnswerData {
  id: string;
  text: string;
  feedback: string;
  correct: boolean;
}

/** Saved progress knows it by `id`. `prompt` is HTML, and `label` stands above it. */
export interface ChoiceData {
  id: string;
  label: string;
  prompt: string;
  answers: Array<AnswerData>;
}

/** The text and tours know it by `name`. `href` is its experiment, in `lesson`, and `says` is HTML. */
export interface QuestionData {
  id: string;
  label: string;
  prompt: string;
  answers: Array<AnswerData>;
  name: string;
  lesson: string;
  view: string;
  href: string;
  point: string;
  says: string;
  core: boolean;
}

export interface Slip {
  value: number;
  feedback: string;
}

/** The texts are HTML. A number counts as the answer, or as a slip, within `tolerance` of it. */
export interface ProblemData {
  prompt: string;
  hint: string;
  solution: string;
  answer: number;
  decimals: number;
  tolerance: number;
  inPerCent: boolean;
  slips: Array<Slip>;
}

export interface ProblemKindData {
  id: string;
  title: string;
  view: string;
  variants: Array<ProblemData>;
}

export interface StepData {
  line: ChoiceData;
  reason: ChoiceData;
}

/** `start` and `result` are HTML. */
export interface DerivationData {
  title: string;
  view: string;
  start: string;
  result: string;
  steps: Array<StepData>;
}

export interface SituationData {
  view: string;
  choice: ChoiceData;
}

export interface ViewLink {
  title: string;
  href: string;
  core: boolean;
}

/** Each exercise names the one of `views` that teaches it. */
export interface PracticeData {
  lesson: string;
  title: string;
  views: Record<string, ViewLink>;
  problems: Array<ProblemKindData>;
  derivation: DerivationData;
  situations: Array<SituationData>;
}

/** `moral` is HTML, and `files` are downloads by name. */
export interface ExercisesData {
  practice: PracticeData;
  moral: string;
  files: Record<string, string>;
}

export interface LessonData {
  kind: "lesson";
  name: string;
  address: string;
  isGame: boolean;
  views: Array<ViewData>;
  questions: Array<QuestionData>;
  exercises: ExercisesData | null;
}

export interface ChartsData {
  kind: "charts";
  charts: Array<ChartPart>;
}

/** Each section as HTML. */
export interface ReferenceData {
  kind: "reference";
  texts: Record<string, string>;
}

export interface ReviewData {
  kind: "review";
  questions: Array<QuestionData>;
  situations: Array<QuestionData>;
  topics: Array<PracticeData>;
}

/** The labels of each view's controls, the prompts of each lesson's questions, and the limits on text. */
export interface ToursData {
  kind: "tours";
  controls: Record<string, Record<string, string>>;
  questions: Record<string, Record<string, string>>;
  longest: Record<string, number>;
}

/** What an assignment can name. `title` is HTML, and `points` are those that it starts with. */
export interface ExerciseData {
  exercise: string;
  kind: string;
  title: string;
  points: number;
}

export interface ExerciseGroup {
  lesson: string;
  exercises: Array<ExerciseData>;
}

/** `limits` are on an assignment's texts, items and points, and on a student's typing. */
export interface HomeworkData {
  kind: "homework";
  groups: Array<ExerciseGroup>;
  limits: Record<string, number>;
}

/** `visit` changes when the server has begun anew with this tab. */
export interface UploadsData {
  kind: "uploads";
  visit: string;
  holdsFiles: boolean;
}

/** A page is one or more parts. The browser shows the `html`, and brings it to life with the `data`. */
export interface Part {
  html: string;
  data: LessonData | ChartsData | ReferenceData | ReviewData | ToursData | HomeworkData | UploadsData | null;
}

/** A view, or a page that has none, with all that a tour's stop there need not say. `opening` is the full link of its first picture. `opens` marks the view that its page opens with. */
export interface Place {
  id: string;
  lesson: string;
  address: string;
  link: string;
  opening: string | null;
  opens: boolean;
  title: string;
  note: string;
  minutes: number;
}

/** A stop's card and own question: as Markdown, or as HTML. */
export interface MaterialData {
  card: string;
  prompt: string;
  options: Array<string>;
  explanation: string;
}

/** `presets` is where the clicker goes when no tour has been chosen. `material` pairs the offered tours' Markdown with its HTML. A stop with no picture is at `cardLink`. */
export interface Outline {
  places: Array<Place>;
  offered: Record<string, WrittenTour>;
  presets: WrittenTour;
  material: Array<[MaterialData, MaterialData]>;
  cardLink: string;
  maxStops: number;
}

/** What the scripts must know of the page that they run in. `selectors` name its parts. */
export interface Environment {
  scripts: string;
  plotly: string;
  katex: string;
  katexPrefix: string;
  darkSwaps: Record<string, string>;
  selectors: Record<string, string>;
  longestQr: number;
}

export interface SitePage {
  name: string;
  title: string;
}

/** `pages` are by address. `files` is the folder of its frames, and `server` a live app, if it has one. */
export interface Site {
  environment: Environment;
  pages: Record<string, SitePage>;
  views: Array<string>;
  files: string;
  server: string;
}

/** `packs` has the links in each file of frames, by its name. */
export interface ExportedPage {
  part: Part;
  packs: Record<string, Array<Record<string, string>>>;
}

/** A file of frames. Their charts' `figures` and `data` stand apart: by the chart's place, then by frame. */
export interface FramePack {
  frames: Array<Frame>;
  figures: Array<Array<string>>;
  data: Array<Array<string>>;
}

export interface BuildVerdict {
  passed: boolean;
  message: string;
  charts: Array<ChartPart>;
}

/** `packed` goes into a link, unless the tour is too long for one. */
export interface TourReading {
  tour: WrittenTour;
  faults: Array<string>;
  file: string;
  packed: string | null;
}

export interface TourRefusal {
  refusal: string;
}

export interface WrittenItem {
  exercise: string;
  points: number;
}

/** An assignment as in its file. `app` is the address of the app that it was made in. */
export interface WrittenAssignment {
  version: number;
  id: string;
  title: string;
  about: string;
  app?: string;
  items: Array<WrittenItem>;
}

/** `packed` goes into a link. */
export interface AssignmentReading {
  assignment: WrittenAssignment;
  faults: Array<string>;
  file: string;
  packed: string;
}

export interface HomeworkRefusal {
  refusal: string;
}

/** A student's raw answers to an item, by field, and the fingerprint of the variant that they saw. */
export interface ItemWork {
  fingerprint: string;
  answers: Record<string, string>;
}

/** `packed` is the assignment, as in its link. `work` is by exercise. */
export interface PaperRequest {
  packed: string;
  identifier: string;
  work: Record<string, ItemWork>;
}

export interface PaperOption {
  id: string;
  text: string;
}

/** The texts are HTML. */
export interface PaperChoice {
  field: string;
  prompt: string;
  options: Array<PaperOption>;
}

/** `confirm` names the field that locks it and opens the next step. The last step has none. */
export interface PaperStep {
  label: string;
  choices: Array<PaperChoice>;
  confirm: string;
  isLocked: boolean;
}

/** One student's variant, with nothing of its answer. `text` is HTML, and `shown` goes into the hand-in. It is answered in `steps`, or by typing in the field `typed`. `fields` counts all that is to be answered. `reading` says how the pasted weights were read, and `isRead` whether they could be. */
export interface PaperItem {
  exercise: string;
  heading: string;
  title: string;
  points: number;
  fingerprint: string;
  shown: string;
  text: string;
  steps: Array<PaperStep>;
  typed: "" | "number" | "weights";
  inPerCent: boolean;
  label: string;
  fields: number;
  files: Record<string, string>;
  reading: string;
  isRead: boolean;
}

/** An assignment as one student gets it. `student` is the same for every spelling of their `identifier`. */
export interface Paper {
  identifier: string;
  student: string;
  check: string;
  items: Array<PaperItem>;
}

/** `image` is a data: address, and `warning` is HTML. */
export interface QrCode {
  image: string;
  warning: string;
}

/** Phones join with the `code`. Only the presenter has the `key`. */
export interface RoomKeys {
  code: string;
  key: string;
}

/** A question with its options, or else the `link` of a picture that has an activity. `prompt` and `options` are HTML, of which the phones get the words and the formulas alone. */
export interface PollRequest {
  label: string;
  prompt: string;
  options: Array<string>;
  link: string;
}

/** `counts` is empty until the vote is closed. `changes` counts the answers that were given or changed. */
export interface Tally {
  phones: number;
  voters: number;
  changes: number;
  isOpen: boolean;
  counts: Array<number>;
}

/** The class's samples or attempts together. `summary` is HTML. */
export interface ClassPicture {
  charts: Array<ChartPart>;
  summary: string;
}

export interface PhoneSlider {
  low: number;
  high: number;
  step: number;
  value: number;
}

/** A student's own sample or attempt. `link` opens it in the course, and the rest is HTML. */
export interface OwnPicture {
  chart: string;
  sentence: string;
  link: string;
}

/** `prompt` and `options` are HTML. `choice` is the option that the room holds for this phone. `opening` is the picture before the first attempt. */
export interface PhonePoll {
  id: string;
  kind: "question" | "samples" | "attempts";
  label: string;
  prompt: string;
  options: Array<string>;
  sliders: Array<PhoneSlider>;
  opening: OwnPicture | null;
  isOpen: boolean;
  hasAnswered: boolean;
  choice: number | null;
}

/** A phone that sends `state` back is answered when there is news. */
export interface PhoneView {
  state: string;
  poll: PhonePoll | null;
}
