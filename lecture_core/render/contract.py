"""All that Python sends to the browser. ``web/contract.d.ts`` is written from these types.

A value in a link's spelling is a string. A field that is called HTML has all of its text escaped.
"""

from typing import Literal, NotRequired, TypedDict

from lecture_core.charts.data import ChartData, Series
from lecture_core.teaching.activities import Activity
from lecture_core.tours.tour import WrittenStop, WrittenTour

#: Declared where they are made. The browser reads them too.
BORROWED = (ChartData, Series, WrittenStop, WrittenTour)

Link = dict[str, str]

# Frames


class BindingPart(TypedDict):
    """Where a handle lies along one axis, for each position of a setting or of one `part` of it."""

    name: str
    part: int | None
    places: list[float]


class HandlePart(TypedDict):
    """`at` and `bindings` have x first and then y."""

    at: list[float]
    role: str
    label: str
    bindings: list[BindingPart | None]


class ChartPart(TypedDict):
    """`figure` and `data` are JSON, so that the browser can compare them without reading them.

    The live app sends a lesson's `data` only when it is to be saved.
    `rows` counts its named rows, for which the page must find the height. A `large` one gets more.
    """

    title: str
    key: str
    alt: str
    figure: str
    data: NotRequired[str]
    handles: list[HandlePart]
    rows: int
    large: bool


class Tuned(TypedDict):
    value: float
    text: str


class PresetNote(TypedDict):
    id: str
    note: str


class SettingsPart(TypedDict):
    """What is known before the experiment has run. The link names exactly the controls that apply.

    `sample` has, as HTML, each carried setting that is not the view's own. `overlays` and `notes` are HTML.
    """

    link: Link
    preset: PresetNote | None
    sample: dict[str, str]
    overlays: str
    notes: str


class Report(SettingsPart):
    """While a frame is being computed: the share that is done, and what is being done."""

    progress: tuple[float, str]


class Commit(TypedDict):
    """The result of a round of the challenge. `debrief` is HTML."""

    round: str
    choice: str
    scores: dict[str, int]
    debrief: str
    clues: list[ChartPart]


class DisplayPart(TypedDict):
    """`summary`, `warnings` and `table` are HTML. `offered` narrows the options of a choice.

    With the values of `untuned` in its link, the picture is the same and needs no search for its settings.
    `activity` is what each student of a class can do with this picture on their phone.
    """

    charts: list[ChartPart]
    summary: str
    warnings: str
    table: str
    tuned: dict[str, Tuned]
    offered: dict[str, list[str]]
    untuned: NotRequired[Link]
    met: bool
    activity: NotRequired[Activity]
    failed: NotRequired[bool]
    script: NotRequired[str]
    commit: NotRequired[Commit]


class Frame(SettingsPart, DisplayPart):
    """All that the stage shows for a link, and a function of that link alone."""


# Lessons


class CommonControl(TypedDict):
    """Controls with the same `drawing` make up one thing that the student shapes and the browser keeps.

    If it is spelled "name=option", choosing that option brings the latest one back.
    """

    default: str
    carried: bool
    under: str | None
    drawing: str | None


class SliderControl(CommonControl):
    kind: Literal["slider"]
    positions: list[str]
    automatic: str


class NumbersControl(CommonControl):
    """Several numbers that handles set, each with its positions."""

    kind: Literal["numbers"]
    parts: list[list[str]]


class SeedControl(CommonControl):
    kind: Literal["seed"]
    highest: int


class ChoiceControl(CommonControl):
    kind: Literal["select", "radios"]
    options: list[str]


class BoxesControl(CommonControl):
    kind: Literal["boxes"]
    none: str


class ToggleControl(CommonControl):
    """A long run has `outlasts`: the controls whose change does not end it."""

    kind: Literal["toggle"]
    on: str
    off: str
    outlasts: list[str] | None


ControlData = SliderControl | NumbersControl | SeedControl | ChoiceControl | BoxesControl | ToggleControl


class PresetData(TypedDict):
    label: str
    link: Link


class ViewData(TypedDict):
    """`html` is its panel of controls, and `text` its lesson as HTML."""

    id: str
    title: str
    slow: bool
    controls: dict[str, ControlData]
    opening: Link
    presets: dict[str, PresetData]
    html: str
    text: str


class AnswerData(TypedDict):
    """`text` and `feedback` are HTML."""

    id: str
    text: str
    feedback: str
    correct: bool


class ChoiceData(TypedDict):
    """Saved progress knows it by `id`. `prompt` is HTML, and `label` stands above it."""

    id: str
    label: str
    prompt: str
    answers: list[AnswerData]


class QuestionData(ChoiceData):
    """The text and tours know it by `name`. `href` is its experiment, in `lesson`, and `says` is HTML."""

    name: str
    lesson: str
    view: str
    href: str
    point: str
    says: str
    core: bool


class Slip(TypedDict):
    value: float
    feedback: str


class ProblemData(TypedDict):
    """The texts are HTML. A number counts as the answer, or as a slip, within `tolerance` of it."""

    prompt: str
    hint: str
    solution: str
    answer: float
    decimals: int
    tolerance: float
    inPerCent: bool
    slips: list[Slip]


class ProblemKindData(TypedDict):
    id: str
    title: str
    view: str
    variants: list[ProblemData]


class StepData(TypedDict):
    line: ChoiceData
    reason: ChoiceData


class DerivationData(TypedDict):
    """`start` and `result` are HTML."""

    title: str
    view: str
    start: str
    result: str
    steps: list[StepData]


class SituationData(TypedDict):
    view: str
    choice: ChoiceData


class ViewLink(TypedDict):
    title: str
    href: str
    core: bool


class PracticeData(TypedDict):
    """Each exercise names the one of `views` that teaches it."""

    lesson: str
    title: str
    views: dict[str, ViewLink]
    problems: list[ProblemKindData]
    derivation: DerivationData
    situations: list[SituationData]


class ExercisesData(TypedDict):
    """`moral` is HTML, and `files` are downloads by name."""

    practice: PracticeData
    moral: str
    files: dict[str, str]


class LessonData(TypedDict):
    kind: Literal["lesson"]
    name: str
    address: str
    isGame: bool
    views: list[ViewData]
    questions: list[QuestionData]
    exercises: ExercisesData | None


# Pages


class ChartsData(TypedDict):
    kind: Literal["charts"]
    charts: list[ChartPart]


class ReferenceData(TypedDict):
    """Each section as HTML."""

    kind: Literal["reference"]
    texts: dict[str, str]


class ReviewData(TypedDict):
    kind: Literal["review"]
    questions: list[QuestionData]
    situations: list[QuestionData]
    topics: list[PracticeData]


class ToursData(TypedDict):
    """The labels of each view's controls, the prompts of each lesson's questions, and the limits on text."""

    kind: Literal["tours"]
    controls: dict[str, dict[str, str]]
    questions: dict[str, dict[str, str]]
    longest: dict[str, int]


class ExerciseData(TypedDict):
    """What an assignment can name. `title` is HTML, and `points` are those that it starts with."""

    exercise: str
    kind: str
    title: str
    points: float


class ExerciseGroup(TypedDict):
    lesson: str
    exercises: list[ExerciseData]


class HomeworkData(TypedDict):
    """`limits` are on an assignment's texts, items and points, and on a student's typing."""

    kind: Literal["homework"]
    groups: list[ExerciseGroup]
    limits: dict[str, int]


class UploadsData(TypedDict):
    """`visit` changes when the server has begun anew with this tab."""

    kind: Literal["uploads"]
    visit: str
    holdsFiles: bool


class Part(TypedDict):
    """A page is one or more parts. The browser shows the `html`, and brings it to life with the `data`."""

    html: str
    data: LessonData | ChartsData | ReferenceData | ReviewData | ToursData | HomeworkData | UploadsData | None


class Place(TypedDict):
    """A view, or a page that has none, with all that a tour's stop there need not say.

    `opening` is the full link of its first picture. `opens` marks the view that its page opens with.
    """

    id: str
    lesson: str
    address: str
    link: str
    opening: str | None
    opens: bool
    title: str
    note: str
    minutes: int


class MaterialData(TypedDict):
    """A stop's card and own question: as Markdown, or as HTML."""

    card: str
    prompt: str
    options: list[str]
    explanation: str


class Outline(TypedDict):
    """`presets` is where the clicker goes when no tour has been chosen.

    `material` pairs the offered tours' Markdown with its HTML. A stop with no picture is at `cardLink`.
    """

    places: list[Place]
    offered: dict[str, WrittenTour]
    presets: WrittenTour
    material: list[tuple[MaterialData, MaterialData]]
    cardLink: str
    maxStops: int


class Environment(TypedDict):
    """What the scripts must know of the page that they run in. `selectors` name its parts."""

    scripts: str
    plotly: str
    katex: str
    katexPrefix: str
    darkSwaps: dict[str, str]
    selectors: dict[str, str]
    longestQr: int


# Copies with no server


class SitePage(TypedDict):
    name: str
    title: str


class Site(TypedDict):
    """`pages` are by address. `files` is the folder of its frames, and `server` a live app, if it has one."""

    environment: Environment
    pages: dict[str, SitePage]
    views: list[str]
    files: str
    server: str


class ExportedPage(TypedDict):
    """`packs` has the links in each file of frames, by its name."""

    part: Part
    packs: dict[str, list[Link]]


class FramePack(TypedDict):
    """A file of frames. Their charts' `figures` and `data` stand apart: by the chart's place, then by
    frame."""

    frames: list[Frame]
    figures: list[list[str]]
    data: list[list[str]]


# Answers of the other routes


class BuildVerdict(TypedDict):
    passed: bool
    message: str
    charts: list[ChartPart]


class TourReading(TypedDict):
    """`packed` goes into a link, unless the tour is too long for one."""

    tour: WrittenTour
    faults: list[str]
    file: str
    packed: str | None


class TourRefusal(TypedDict):
    refusal: str


class WrittenItem(TypedDict):
    exercise: str
    points: float


class WrittenAssignment(TypedDict):
    """An assignment as in its file. `app` is the address of the app that it was made in."""

    version: int
    id: str
    title: str
    about: str
    app: NotRequired[str]
    items: list[WrittenItem]


class AssignmentReading(TypedDict):
    """`packed` goes into a link."""

    assignment: WrittenAssignment
    faults: list[str]
    file: str
    packed: str


class HomeworkRefusal(TypedDict):
    refusal: str


class ItemWork(TypedDict):
    """A student's raw answers to an item, by field, and the fingerprint of the variant that they saw."""

    fingerprint: str
    answers: dict[str, str]


class PaperRequest(TypedDict):
    """`packed` is the assignment, as in its link. `work` is by exercise."""

    packed: str
    identifier: str
    work: dict[str, ItemWork]


class PaperOption(TypedDict):
    id: str
    text: str


class PaperChoice(TypedDict):
    """The texts are HTML."""

    field: str
    prompt: str
    options: list[PaperOption]


class PaperStep(TypedDict):
    """`confirm` names the field that locks it and opens the next step. The last step has none."""

    label: str
    choices: list[PaperChoice]
    confirm: str
    isLocked: bool


class PaperItem(TypedDict):
    """One student's variant, with nothing of its answer. `text` is HTML, and `shown` goes into the hand-in.

    It is answered in `steps`, or by typing in the field `typed`. `fields` counts all that is to be answered.
    `reading` says how the pasted weights were read, and `isRead` whether they could be.
    """

    exercise: str
    heading: str
    title: str
    points: float
    fingerprint: str
    shown: str
    text: str
    steps: list[PaperStep]
    typed: Literal["", "number", "weights"]
    inPerCent: bool
    label: str
    fields: int
    files: dict[str, str]
    reading: str
    isRead: bool


class Paper(TypedDict):
    """An assignment as one student gets it. `student` is the same for every spelling of their
    `identifier`."""

    identifier: str
    student: str
    check: str
    items: list[PaperItem]


class QrCode(TypedDict):
    """`image` is a data: address, and `warning` is HTML."""

    image: str
    warning: str
