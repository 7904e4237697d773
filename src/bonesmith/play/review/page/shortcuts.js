// The keyboard, and the list of what it does.
import { make, part } from "./dom.js";

/** @import { Pickers } from "./pickers.js" */
/** @import { Review } from "./review.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Timeline } from "./timeline.js" */

/** @typedef {[keys: string, what: string, actions?: Record<string, (shift: boolean) => void>]} Shortcut */

const STRIDE = 5;

/** @param {Review} review @param {Stage} stage @param {Timeline} timeline @param {Pickers} pickers */
export function bindShortcuts(review, stage, timeline, pickers) {
  const press = (/** @type {string} */ id) => () => part(id).click();
  const step = (/** @type {number} */ way) => (/** @type {boolean} */ shift) =>
    review.step(way * (shift ? STRIDE : 1));
  /** @type {Shortcut[]} */
  const shortcuts = [
    ["Space", "Play or pause", { " ": press("play") }],
    ["← →", `Step a frame; with Shift, ${STRIDE}`, { arrowleft: step(-1), arrowright: step(1) }],
    [", .", "Previous or next key", { ",": () => timeline.jump(-1), ".": () => timeline.jump(1) }],
    ["Home End", "First or last frame", { home: () => review.stopAt(0), end: () => review.stopAt(Infinity) }],
    [
      "I O X",
      "Start, end or clear the range",
      { i: press("mark-in"), o: press("mark-out"), x: press("unmark") },
    ],
    ["[ ]", "Previous or next animation", { "[": () => pickers.turn(-1), "]": () => pickers.turn(1) }],
    ["B M W", "Bones, meshes, weights", { b: press("bones"), m: press("meshes"), w: press("weights") }],
    ["D", "Dark backdrop", { d: press("dark") }],
    ["L", "Beside, over or difference", { l: () => stage.nextLayout() }],
    ["F", "Frame the rig", { f: press("refit") }],
    ["C", "Write a comment; Ctrl+Enter saves it", { c: () => part("summary").focus() }],
    [
      "Esc",
      "Leave the text, or choose the whole rig",
      { escape: () => review.choose({ kind: "rig", name: "" }) },
    ],
    ["?", "This list", { "?": press("help") }],
    ["Click", "Choose a part; again, the one beneath"],
    ["Drag, wheel", "Pan and zoom; with Shift, move the source"],
    ["Shift+drag", "On the timeline, mark a range"],
  ];
  const actions = new Map(shortcuts.flatMap(([, , each]) => Object.entries(each ?? {})));
  const rows = shortcuts.flatMap(([keys, what]) => [make("dt", {}, keys), make("dd", {}, what)]);
  part("shortcuts")
    .querySelector("dl")
    .append(...rows);
  part("help").onclick = () => part("shortcuts").showModal();

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || part("shortcuts").open) return;
    if (!(target instanceof HTMLElement)) return;
    if (target.matches("textarea, select, input:not(#scrubber)"))
      return key === "Escape" ? target.blur() : undefined;
    if (key === " " && target.matches("button, summary")) return;
    const action = actions.get(key.toLowerCase());
    if (!action) return;
    event.preventDefault();
    action(event.shiftKey);
  });
  // After a click the keys go back to the timeline. Someone who tabs to a control keeps it.
  let isPointing = false;
  addEventListener("pointerdown", () => (isPointing = true));
  addEventListener("keydown", () => (isPointing = false), true);
  for (const [type, controls] of [
    ["click", "button"],
    ["change", "select, [type=radio], [type=range]"],
  ]) {
    addEventListener(type, () => {
      const focused = document.activeElement;
      if (isPointing && focused instanceof HTMLElement && focused.matches(controls)) focused.blur();
    });
  }
}
