"""What the API takes and gives."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from neuro_sym_vqa.limits import MAX_PROGRAM
from neuro_sym_vqa.presentation.views import FRAME

Word = Annotated[str, Field(min_length=1, max_length=80)]
Text = Annotated[str, Field(min_length=1, max_length=MAX_PROGRAM)]
Side = Annotated[float, Field(ge=0, le=100 * FRAME, allow_inf_nan=False)]
Frame = Annotated[tuple[Side, Side, Side, Side], Field(description=f"x, y, width and height, at a width of {FRAME}")]
Name = Annotated[str, Field(description="A name from /api/setup, or a picture's id")]
Reasoners = Annotated[list[Text], Field(max_length=8, description="Default: the scene's own")]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Edit(Request):
    action: Literal["set", "describe", "move", "add", "delete", "relate", "unrelate"]
    number: int | None = Field(default=None, description="The object. An added one gets the next unused number.")
    values: dict[Word, Annotated[str, Field(max_length=80)]] = Field(
        default={},
        max_length=20,
        description='By attribute or "name". An empty one is removed. To describe, "attribute" stands for any.',
    )
    box: Frame | None = None
    relation: Word | None = None
    instead: Word | None = Field(default=None, description="A relation that this one takes the place of")
    other: int | None = Field(default=None, description="What the object is related to")
    label: Word | None = Field(default=None, description="To delete: the id of one of the scene's `labels`")


class Work(Request):
    """These requests leave the project alone: each says all that was done to its picture."""

    picture: Name
    edits: list[Edit] = Field(default=[], max_length=500)


class Asked(Request):
    text: Text
    after: Text | None = Field(
        default=None, description="The question before, as it was taken. This one may follow it up."
    )
    answered: str | None = Field(default=None, description="The answer to that", max_length=MAX_PROGRAM)


class Questions(Work):
    questions: list[Asked] = Field(max_length=200)
    reasoners: Reasoners = []


class Labelled(Request):
    text: Text
    answer: Text


class Saved(Work):
    name: str = Field(default="picture", max_length=200)
    questions: list[Labelled] = Field(default=[], max_length=200)


class Place(Request):
    """A picture of the project, as one person looks at it."""

    picture: Name
    detector: Text | None = Field(default=None, description="Default: the one whose draft was last corrected")
    default_detector: Text | None = Field(default=None, description="For a picture that nobody has begun")
    reasoners: Reasoners = []
    author: Word = Field(default="anyone", description="Whose changes undo and redo go through")


class Step(Request):
    action: Literal["ask", "answer", "forget", "take", "dismiss", "done", "reopen", "undo", "redo", "redraft"]
    id: Word | None = Field(default=None, description="A question's or a conflict's; to ask, the question before")
    text: Text | None = Field(default=None, description="The question; to answer, as it was taken")
    answer: str = Field(default="", max_length=MAX_PROGRAM, description="An empty one is taken back")
    overrules: bool = Field(default=False, description="Keep this answer, although the scene gives another")
    draft: Word | None = Field(default=None, description="For done: the one that was shown")


class Changing(Place):
    change: Annotated[Edit | Step, Field(discriminator="action")]
    revision: int = Field(ge=0, lt=2**62, description="The one that was shown when the person acted")
    tab: Word = Field(description="Changes from one tab never conflict")
    token: Word = Field(description="New for each change. A request that is sent again acts once.")
    gesture: Word | None = Field(default=None, description="Changes in a row that share it are one step of undo")


class EarlierQuestion(Request):
    typed: Text
    taken: Text


class Earlier(Work):
    """Version 1 of the work that the browser kept."""

    name: str = Field(default="picture", max_length=2000)
    edits: list[Edit] = []
    questions: list[EarlierQuestion] = []
    answers: list[Any] = []
    reasoners: list[str] = []


class Setup(BaseModel):
    pictures: list[str] = Field(description="The first of the data's pictures that match")
    total: int
    upload_limit: int = Field(description="In bytes")


class Uploaded(BaseModel):
    picture: str


class Entry(BaseModel):
    picture: Name
    name: str
    state: str


class Listing(BaseModel):
    folder: str
    counts: dict[str, int] = Field(description="Of all pictures, by state: new, draft or done")
    total: int = Field(description="Of those that match")
    offset: int
    pictures: list[Entry]
    previous: str | None = Field(description="Among those that match, counted from the picture that is open")
    next: str | None
    upload_limit: int
    read_as: str = Field(description="How `shows` was read")
    program: str = Field(description="That reading, in the query language")
    note: str = Field(description="Which of its words were mended, ignored or are no label")


class Attribute(BaseModel):
    value: str
    chances: dict[str, float] = Field(description="The detector's, for its likeliest values")
    certain: bool = False
    unknown: bool = Field(default=False, description="A labeller left it undefined")


class Thing(BaseModel):
    number: int
    name: str
    box: Frame
    faint: bool = Field(default=False, description="Unlikely, and kept in case a question needs it")
    score: float | None
    attributes: dict[str, Attribute]


class Relation(BaseModel):
    number: int
    relation: str
    other: int
    certain: bool


class Label(BaseModel):
    id: str
    text: str
    box: Frame | None


class Scene(BaseModel):
    frame: tuple[int, int]
    detector: str
    warning: str | None
    objects: list[Thing]
    labels: list[Label] = Field(description="Those that are no single object: crowds, and the scene's own attributes")
    links: list[tuple[int, str, int]] = Field(description="Of a spatial relation, only those between neighbours")
    relations: list[Relation] = Field(description="Those that can be corrected")
    values: dict[str, list[str]] = Field(description="What can be set")
    closed: bool = Field(description="No other values can")
    suggestions: list[str]
    reasoners: list[str] = Field(description="Those that can answer here, the default first")


class Reply(BaseModel):
    reasoner: str
    answer: str | None
    guess: str | None = Field(default=None, description="Where the scene gives no answer")
    reason: str | None = None
    confidence: float | None = None
    remarks: list[str] = []
    steps: list[tuple[str, str, list[int]]] = Field(default=[], description="Each step, its result and its objects")
    objects: list[int] = Field(default=[], description="Those that the answer is, counts or describes")
    counterexamples: list[int] = []
    influence: dict[int, float] = Field(
        default={}, description="For a network: what its answer loses without each object"
    )


class Answered(BaseModel):
    question: str = Field(description="As it was taken")
    program: str | None = Field(default=None, description="In the query language. A written one is as it was typed.")
    replies: list[Reply]


class OpenQuestion(Answered):
    id: str
    typed: str
    truth: str | None = Field(description="The answer that a person confirmed or typed")
    contradiction: Reply | None = Field(description="The answer on the scene as it is listed, if it is not `truth`")


class Conflict(BaseModel):
    id: str
    stands: str
    waits: str


class View(BaseModel):
    picture: str = Field(description="Its id")
    name: str
    state: str
    revision: int
    removable: bool = Field(description="It is in the project alone, as an upload is")
    draft: str
    detectors: list[str] = Field(description="Those that can be chosen, the one in use first")
    scene: Scene
    questions: list[OpenQuestion]
    conflicts: list[Conflict]
    undo: str | None = Field(description="What would be undone")
    redo: str | None
    notice: str | None = None
