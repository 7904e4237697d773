/** Asks about one pair at a time. The page shows an answer only once the server has it on disk. */

import { decoded, Stage } from "./stage.js";

/** @typedef {"left" | "right" | "same"} Side */
/** @typedef {{number: number, side: Side | null, tags: string[]}} Question */
/** @typedef {{name: string, tags: string[], earlier: number, questions: Question[]}} Round */

/** @type {Side[]} */
const SIDES = ["left", "right", "same"];
const STOPPED = "the command has stopped. Run it again to resume; earlier answers are safe";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const button = (id) => /** @type {HTMLButtonElement} */ (element(id));
const remark = /** @type {HTMLTextAreaElement} */ (element("remark"));
const [leftCanvas, rightCanvas] = document.querySelectorAll("canvas");
const stage = new Stage(leftCanvas, rightCanvas);

/** @type {Round} */
let round = { name: "", tags: [], earlier: 0, questions: [] };
/** @type {"asking" | "closing" | "done"} */
let view = "asking";
let at = 0;
let loading = true;
let queue = Promise.resolve();

/**
 * @param {string} route
 * @param {object} [body] makes it a POST, which outlives the tab
 */
async function call(route, body) {
  const options = body ? { method: "POST", body: JSON.stringify(body), keepalive: true } : {};
  const response = await fetch(route, options).catch(() => {
    throw new Error(STOPPED);
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * Runs actions in the order given, so that quick keys cannot overtake each other on the way to the file.
 * @param {() => Promise<void> | void} action
 */
function act(action) {
  queue = queue
    .then(action)
    .then(
      () => "",
      (error) => `That did not go through: ${error.message}.`,
    )
    .then((trouble) => {
      Object.assign(element("trouble"), { textContent: trouble, hidden: !trouble });
      render();
    });
}

/**
 * An action on the pair now showing. It is dropped if another has taken its place: nobody has seen that one.
 * @param {(question: Question) => Promise<void> | void} action
 */
function onShown(action) {
  return () => {
    const shown = at;
    if (!loading) act(() => (view === "asking" && at === shown ? action(round.questions[at]) : undefined));
  };
}

/** @param {number} index past the last question for the closing view */
async function show(index) {
  if (index >= round.questions.length) {
    view = "closing";
    return;
  }
  loading = true;
  try {
    stage.play(await decoded(await call(`pair?number=${round.questions[index].number}`)));
    [view, at] = ["asking", index];
  } finally {
    loading = !stage.playing;
  }
}

/**
 * @param {Question} question
 * @param {Side} side
 * @param {string[]} tags
 */
async function save(question, side, tags) {
  await call("answer", { number: question.number, side, tags });
  Object.assign(question, { side, tags });
}

/**
 * A winner waits for tags. Picking it again moves on, and so does a tie, which has no loser to describe.
 * @param {Question} question
 * @param {Side} side
 */
async function pick(question, side) {
  const again = question.side === side;
  if (!again) await save(question, side, []);
  if (again || side === "same") await show(at + 1);
}

/**
 * @param {Question} question
 * @param {string} tag
 */
async function toggle(question, tag) {
  const { side, tags } = question;
  if (side === null || side === "same") return;
  await save(question, side, tags.includes(tag) ? tags.filter((each) => each !== tag) : [...tags, tag]);
}

function firstOpen() {
  const index = round.questions.findIndex((question) => !question.side);
  return index < 0 ? round.questions.length : index;
}

function render() {
  const { questions, earlier } = round;
  if (!questions.length) return;
  const total = earlier + questions.length;
  const answered = earlier + questions.filter((question) => question.side).length;
  const wasHidden = element(view).hidden;
  for (const id of ["asking", "closing", "done"]) element(id).hidden = id !== view;
  if (view === "closing" && wasHidden) remark.focus();
  element("title").textContent = view === "asking" ? "Which moves better?" : "Thank you";
  element("count").textContent =
    view === "asking"
      ? `${round.name}: pair ${earlier + at + 1} of ${total}`
      : `${answered} of ${total} saved`;
  Object.assign(element("progress"), { max: total, value: answered });

  const { side, tags } = questions[at];
  const loser = { left: "right", right: "left", same: null }[side ?? "same"];
  for (const each of SIDES) button(each).setAttribute("aria-pressed", String(each === side));
  for (const tag of round.tags) {
    button(`tag-${tag}`).setAttribute("aria-pressed", String(tags.includes(tag)));
    button(`tag-${tag}`).disabled = !loser;
  }
  element("hint").textContent = loser
    ? `Saved. If you can say, the ${loser} one was:`
    : "Pick the one that you would put in a game.";
  button("back").disabled = at === 0;
  button("next").disabled = !side;
}

const picks = Object.fromEntries(SIDES.map((side) => [side, onShown((question) => pick(question, side))]));
const next = onShown((question) => (question.side ? show(at + 1) : undefined));
const back = onShown(() => (at ? show(at - 1) : undefined));
/** @type {Record<string, () => void>} */
const keys = {
  ArrowLeft: picks.left,
  ArrowRight: picks.right,
  ArrowDown: picks.same,
  Enter: next,
  " ": next,
  Backspace: back,
};
const clicks = {
  ...picks,
  next,
  back,
  stop: onShown(() => show(round.questions.length)),
  return: () => act(() => show(Math.min(firstOpen(), round.questions.length - 1))),
  finish: () =>
    act(async () => {
      if (view === "done") return;
      await call("finish", { text: remark.value });
      view = "done";
    }),
};

for (const [id, action] of Object.entries(clicks)) button(id).addEventListener("click", action);

// After a mouse click the button lets go of the focus, so that Enter still means "next".
addEventListener("click", (event) => {
  if (event.detail && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
});

addEventListener("keydown", (event) => {
  // By position, as on some layouts the digits need Shift.
  const action = keys[event.key] ?? keys[event.code.replace("Digit", "")];
  const presses = event.target instanceof HTMLButtonElement && ["Enter", " "].includes(event.key);
  if (!action || view !== "asking" || presses || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) action();
});

// Leaving the last screen is as good as Finish: the words are kept, and the command does not wait for ever.
addEventListener("pagehide", () => {
  if (view === "closing") navigator.sendBeacon("finish", JSON.stringify({ text: remark.value }));
});

act(async () => {
  round = await call("round");
  for (const [index, tag] of round.tags.entries()) {
    const key = Object.assign(document.createElement("kbd"), { textContent: index + 1 });
    const control = Object.assign(document.createElement("button"), { id: `tag-${tag}`, type: "button" });
    keys[index + 1] = onShown((question) => toggle(question, tag));
    control.addEventListener("click", keys[index + 1]);
    control.append(key, ` ${tag}`);
    element("tags").append(control);
  }
  await show(firstOpen());
});
