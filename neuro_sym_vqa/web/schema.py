"""The request and response models of the workbench's HTTP API.

The names of the classes and their fields are published in /openapi.json, and so are part of the API.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from neuro_sym_vqa.limits import MAX_PROGRAM
from neuro_sym_vqa.presentation.views import FRAME_WIDTH

Word = Annotated[str, Field(min_length=1, max_length=80)]
Text = Annotated[str, Field(min_length=1, max_length=MAX_PROGRAM)]
Side = Annotated[float, Field(ge=0, le=100 * FRAME_WIDTH, allow_inf_nan=False)]
Frame = Annotated[
    tuple[Side, Side, Side, Side], Field(description=f"x, y, width and height, in a picture of width {FRAME_WIDTH}")
]
Name = Annotated[str, Field(description="A name from /api/setup, or a picture's id")]
Reasoners = Annotated[
    list[Text], Field(max_length=8, description="The reasoners to answer with. Default: the scene's first.")
]


class Request(BaseModel):
    """The base of all request bodies. Unknown fields are refused, and text is stripped."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Edit(Request):
    """One correction of a scene. Which fields it needs depends on its action."""

    action: Literal["set", "describe", "move", "add", "delete", "relate", "unrelate"]
    number: int | None = Field(
        default=None, description="The object's number. An added object gets the next unused number."
    )
    values: dict[Word, Annotated[str, Field(max_length=80)]] = Field(
        default={},
        max_length=20,
        description='The values by attribute or "name". An empty one removes the attribute. For the action describe, '
        'the key "attribute" stands for whichever attribute the value is of.',
    )
    box: Frame | None = None
    relation: Word | None = None
    instead: Word | None = Field(default=None, description="A relation that this one replaces")
    other: int | None = Field(default=None, description="The number of the object that this one is related to")
    label: Word | None = Field(default=None, description="To delete: the id of one of the scene's `labels`")


class Work(Request):
    """A stateless request, which lists all the edits of its picture and leaves the project alone."""

    picture: Name
    edits: list[Edit] = Field(default=[], max_length=500)


class Asked(Request):
    """A question in a stateless request."""

    text: Text
    after: Text | None = Field(
        default=None, description="The previous question in its standalone form, which this one may follow up"
    )
    answered: str | None = Field(
        default=None, description="The answer to the previous question", max_length=MAX_PROGRAM
    )


class Questions(Work):
    """A stateless request for answers."""

    questions: list[Asked] = Field(max_length=200)
    reasoners: Reasoners = []


class Labelled(Request):
    """A question with its true answer."""

    text: Text
    answer: Text


class Saved(Work):
    """One picture of a stateless export, with its edits and its true answers."""

    name: str = Field(default="picture", max_length=200)
    questions: list[Labelled] = Field(default=[], max_length=200)


class Place(Request):
    """A picture of the project, with the settings of the person who views it."""

    picture: Name
    detector: Text | None = Field(
        default=None, description="The detector to show. Default: the one whose draft was last corrected."
    )
    default_detector: Text | None = Field(default=None, description="The detector for a picture that nobody has begun")
    reasoners: Reasoners = []
    author: Word = Field(default="anyone", description="The person whose changes undo and redo apply to")


class Step(Request):
    """A change that is not an edit of the scene.

    ask, answer and forget add a question, give it a true answer and remove it. take and dismiss resolve a conflict for
    or against the change that was held back. done and reopen set the picture's state. redraft switches its detector.
    """

    action: Literal["ask", "answer", "forget", "take", "dismiss", "done", "reopen", "undo", "redo", "redraft"]
    id: Word | None = Field(
        default=None, description="The id of a question or a conflict. For ask, that of the previous question."
    )
    text: Text | None = Field(default=None, description="The question. For answer, its standalone form.")
    answer: str = Field(default="", max_length=MAX_PROGRAM, description="The true answer. An empty one retracts it.")
    overrules: bool = Field(default=False, description="Keep this answer, although the scene gives another")
    draft: Word | None = Field(default=None, description="For done: the key of the draft that was shown")


class Changing(Place):
    """A request to store one change in the project."""

    change: Annotated[Edit | Step, Field(discriminator="action")]
    revision: int = Field(ge=0, lt=2**62, description="The revision that was shown when the person acted")
    tab: Word = Field(description="The id of the browser tab. Changes from one tab never conflict.")
    token: Word = Field(description="A new id for each change. A request that is sent again acts once.")
    gesture: Word | None = Field(
        default=None, description="Consecutive changes with the same gesture are undone together"
    )


class EarlierQuestion(Request):
    """A question that a browser kept, as it was typed and in its standalone form."""

    typed: Text
    taken: Text


class Earlier(Work):
    """One picture's work that a browser kept, in version 1 of that format."""

    name: str = Field(default="picture", max_length=2000)
    edits: list[Edit] = []
    questions: list[EarlierQuestion] = []
    answers: list[Any] = []
    reasoners: list[str] = []


class Setup(BaseModel):
    """The data set's pictures, and the limit on uploads."""

    pictures: list[str] = Field(description="The first of the data set's pictures that match")
    total: int
    upload_limit: int = Field(description="The largest upload, in bytes")


class Uploaded(BaseModel):
    """A picture's id."""

    picture: str


class Entry(BaseModel):
    """One picture of a listing."""

    picture: Name
    name: str
    state: str


class Listing(BaseModel):
    """One page of the list of pictures."""

    folder: str
    counts: dict[str, int] = Field(description="The number of all pictures in each state: new, draft or done")
    total: int = Field(description="The number of pictures that match")
    offset: int
    pictures: list[Entry]
    previous: str | None = Field(description="The matching picture before the one that is open")
    next: str | None
    upload_limit: int
    read_as: str = Field(description="How the query `shows` was parsed, in words")
    program: str = Field(description="The same, in the query language")
    note: str = Field(description="Which of its words were corrected, were ignored or are not labels")


class Attribute(BaseModel):
    """One attribute of an object, or its name."""

    value: str
    probabilities: dict[str, float] = Field(
        serialization_alias="chances", description="The detector's probabilities for its likeliest values"
    )
    certain: bool = False
    unknown: bool = Field(default=False, description="Whether a labeller left it undefined")


class Thing(BaseModel):
    """One object of a scene."""

    number: int
    name: str
    box: Frame
    faint: bool = Field(
        default=False, description="Whether it is unlikely, and is kept only in case a question needs it"
    )
    score: float | None
    attributes: dict[str, Attribute]


class Relation(BaseModel):
    """A relation from the object `number` to the object `other`."""

    number: int
    relation: str
    other: int
    certain: bool


class Label(BaseModel):
    """A crowd, or an attribute of the whole picture."""

    id: str
    text: str
    box: Frame | None


class Scene(BaseModel):
    """A picture's scene with its corrections. Objects are referred to by their numbers."""

    frame: tuple[int, int]
    detector: str
    warning: str | None
    objects: list[Thing]
    labels: list[Label] = Field(description="Crowds, and attributes of the whole picture")
    links: list[tuple[int, str, int]] = Field(
        description="The graph's edges. Directions are listed only between neighbours."
    )
    relations: list[Relation] = Field(description="The relations that can be corrected")
    values: dict[str, list[str]] = Field(description="The known values of each attribute")
    closed: bool = Field(description="Whether only those values can be set")
    required: list[str] = Field(description="The attributes that every object must have")
    relation_names: list[str] = Field(description="The known relations, apart from directions")
    suggestions: list[str]
    reasoners: list[str] = Field(description="The reasoners that can answer here, the default first")


class Reply(BaseModel):
    """One reasoner's answer to one question."""

    reasoner: str
    answer: str | None
    guess: str | None = Field(default=None, description="A guess, where the scene gives no answer")
    reason: str | None = None
    confidence: float | None = None
    remarks: list[str] = []
    steps: list[tuple[str, str, list[int]]] = Field(default=[], description="Each step, its result and its objects")
    objects: list[int] = Field(default=[], description="The objects that the answer names, counts or describes")
    counterexamples: list[int] = []
    influence: dict[int, float] = Field(
        default={}, description="For a network: by object, how much of its answer's probability goes without it"
    )


class Answered(BaseModel):
    """A question with each reasoner's reply."""

    question: str = Field(description="The question in its standalone form, with any follow-up resolved")
    program: str | None = Field(
        default=None, description="The question's program. A typed program is returned as it was typed."
    )
    replies: list[Reply]


class OpenQuestion(Answered):
    """A question that is stored in the project, with its replies and its true answer."""

    id: str
    typed: str
    truth: str | None = Field(description="The answer that a person confirmed or typed")
    contradiction: Reply | None = Field(description="The answer on the scene as it is listed, if it is not `truth`")


class Conflict(BaseModel):
    """Two people's changes to the same fact, between which someone must choose."""

    id: str
    stands: str = Field(description="The change that was stored, in words")
    waits: str = Field(description="The change that was held back, in words")


class View(BaseModel):
    """All that the page shows of one picture."""

    picture: str = Field(description="The picture's id")
    name: str
    state: str
    revision: int
    removable: bool = Field(description="Whether only the project has the picture, as with an upload")
    draft: str = Field(description="The key of the draft that is shown")
    detectors: list[str] = Field(description="The detectors that can be chosen, the one in use first")
    scene: Scene
    questions: list[OpenQuestion]
    conflicts: list[Conflict]
    undo: str | None = Field(description="What undo would take back, in words")
    redo: str | None
    notice: str | None = None
