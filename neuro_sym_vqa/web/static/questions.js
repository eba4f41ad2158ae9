// The questions: asking them, each reasoner's answer with its steps, and the true answer, which only a person gives.

const ANSWERING = "Answering… A reasoner's first answer also loads it.";
const lastAsked = new Map();  // by picture, the id of the question that this tab asked last

// Returns the question that the keys Y and T apply to. If this tab's was refused or removed by someone else, no other takes its place.
function latestQuestion() {
  return lastAsked.has(view.picture) ? view.questions.find(({ id }) => id === lastAsked.get(view.picture)) : view.questions.at(-1);
}

const firstContradiction = () => (view ? byId("answers").querySelector(".contradicted") : null);

function forget(id) {
  if (lastAsked.get(view.picture) === id) lastAsked.delete(view.picture);
  change({ action: "forget", id });
}

function ask(text, otherwise) {
  const { picture } = view, id = randomId();  // The request's token becomes the question's id.
  const before = () => (view?.picture === picture ? view.questions : []).findLast(({ truth, replies }) => truth ?? replies[0].answer)?.id;
  lastAsked.set(picture, id);
  change(() => ({ action: "ask", text, id: before() }), { id, doing: ANSWERING, otherwise })
    .then(() => byId("answers").querySelector(".answer")?.scrollIntoView({ block: "nearest" }));
}

// Sets `was` on each reply of the view `fresh` whose answer differs from that in `old`, and returns whether any does.
function markChangedAnswers(old, fresh) {
  let any = false;
  for (const { id, replies } of fresh.questions) for (const reply of replies) {
    const earlier = old.questions.find((one) => one.id === id)?.replies.find(({ reasoner }) => reasoner === reply.reasoner);
    if (earlier && earlier.answer !== reply.answer) [reply.was, any] = [earlier.answer ?? "no answer", true];
  }
  return any;
}

// A click selects all of it, for copying. Its button puts it in a field, as the start of another question or search.
function drawProgram(program, field) {
  const edit = () => Object.assign(byId(field), { value: program }).focus();
  return make("div", { class: "with-program" }, make("code", { class: "program" }, program), make("button", { title: "Start from this program", onclick: edit }, "Edit"));
}

function drawReply({ reasoner, answer, guess, reason, remarks, steps, objects, counterexamples, influence, was }) {
  const counted = Object.entries(influence).sort((a, b) => b[1] - a[1]).map(([number, fraction]) => [objectLabel(Number(number)), percent(fraction), [Number(number)]]);
  return make("div", { class: was ? "reply changed" : "reply" },
    make("p", pointsAt(bench, counterexamples.length ? counterexamples : objects), make("span", { class: "muted" }, `${reasoner} `), make("b", { class: answer?.length > 40 ? "answer long" : "answer" }, answer ?? "No answer"), guess && make("i", { class: "guess" }, `perhaps ${guess}`), was && make("span", { class: "muted" }, ` was ${was}`)),
    make("p", { class: reason ? "reason" : "muted" }, [reason, ...remarks].filter(Boolean).join("; ")),
    steps.length > 0 && drawSteps(steps, bench),
    counted.length > 0 && make("div", { class: "influence" }, make("p", { class: "muted" }, "Objects that counted, by how much of the answer goes without each:"), drawSteps(counted, bench)));
}

const answerChange = ({ id, question }, answer) => ({ action: "answer", id, text: question, answer });

function confirmAnswer(asked) {
  if (asked?.replies[0].answer && !asked.truth) change(answerChange(asked, asked.replies[0].answer));
}

function drawQuestion(asked) {
  const { id, typed, question, program, replies, truth, contradiction } = asked, offered = truth ? contradiction?.answer : replies[0].answer;
  const instead = contradiction && (contradiction.answer ?? `no answer: ${contradiction.reason}`);
  const remark = !truth ? "Not exported until it has one."
    : instead ? `The scene, as it is listed, gives ${instead}. Correct the scene or the answer, or keep yours.`
    : replies[0].answer && replies[0].answer !== truth ? "Yours is exported, and not the reasoner's." : "";
  return make("article", { id: `asked-${id}`, class: "asked" },
    make("div", { class: "bar" }, typed === program ? drawProgram(program, "question") : make("h3", {}, typed), make("button", { class: "remove", "aria-label": "Remove this question", onclick: () => forget(id) }, "✕")),
    typed !== question && make("p", { class: "muted taken" }, `Taken as: ${question}`),
    program && program !== typed && drawProgram(program, "question"),
    make("div", { class: "replies" }, replies.map(drawReply)),
    make("div", { id: `vouch-${id}`, class: contradiction ? "bar truth contradicted" : "bar truth" },
      factField({ id: `truth-${id}`, value: truth ?? "", class: truth ? "certain" : "drafted", placeholder: "True answer", "aria-label": "The true answer" }, (typed) => answerChange(asked, typed)),
      offered && make("button", { class: "agree", onclick: () => change(answerChange(asked, offered)) }, `✓ ${offered}`),
      contradiction && make("button", { class: "overrule", title: "The reasoner is wrong, and the scene is right", onclick: () => change({ ...answerChange(asked, truth), overrules: true }) }, `Keep ${truth}`),
      make("span", { class: "muted" }, remark)));
}

function drawQuestions() {
  const { questions, scene } = view, inUse = scene.reasoners.filter((name) => choices.reasoners.includes(name));
  const tick = () => {
    const reasoners = [...byId("reasoners").querySelectorAll(":checked")].map((box) => box.value);
    saveChoices({ reasoners });
    enqueueBeforeKeys(ANSWERING, refreshView);
  };
  patch(byId("answers"), questions.length ? questions.map(drawQuestion).reverse() : [make("p", { class: "muted" }, "No questions yet. Type one, or take a suggestion.")]);
  patch(byId("suggestions"), scene.suggestions.filter((text) => !questions.some(({ typed }) => typed === text)).map((text) => make("button", { id: `suggest-${text}`, onclick: () => ask(text) }, text)));
  patch(byId("reasoners"), [make("span", { class: "muted" }, "Answer with"), ...scene.reasoners.map((name, index) =>
    make("label", {}, make("input", { id: `use-${name}`, type: "checkbox", value: name, checked: inUse.length ? inUse.includes(name) : !index, onchange: tick }), ` ${name}`))]);
}

on("ask", "submit", (event) => {
  event.preventDefault();
  const field = byId("question"), text = field.value.trim();
  field.value = "";
  if (text) ask(text, () => (field.value ||= text));
});
