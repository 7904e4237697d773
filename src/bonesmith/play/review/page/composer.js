// Writing a comment. The words stay in the box until the server says that they are on disk.
import { make, messageOf, part } from "./dom.js";

/** @import { Target } from "./api.js" */
/** @import { Review } from "./review.js" */
/** @import { Sync } from "./sync.js" */

/** @param {number} first @param {number} last */
export const framesText = (first, last) => (first === last ? `frame ${first}` : `frames ${first}–${last}`);

export class Composer {
  #review;
  #sync;
  /** In the order of the menu. @type {Target[]} */
  #targets = [];

  /** @param {Review} review @param {Sync} sync */
  constructor(review, sync) {
    this.#review = review;
    this.#sync = sync;
    review.on(["shot"], () => this.#list());
    review.on(["shot", "target"], () => this.#select());
    review.on(["shot", "time"], () => {
      const { start, end } = this.#frames();
      part("when").value = review.animation === null ? "setup pose" : framesText(start, end);
    });
    part("target").onchange = () => review.choose(this.#targets[part("target").selectedIndex]);
    // A comment is about a frame, so the frame must stand still while it is written.
    part("summary").onfocus = () => review.stopAt(review.frame);
    part("summary").onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) part("composer").requestSubmit();
    };
    part("composer").onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (!part("save").disabled) this.#save();
    };
    addEventListener("beforeunload", (event) => part("summary").value.trim() && event.preventDefault());
  }

  #list() {
    const { slots, bones } = this.#review.model;
    /** @param {"slot" | "bone"} kind @param {{name: string}[]} parts @returns {Target[]} */
    const sorted = (kind, parts) =>
      parts.map(({ name }) => ({ kind, name })).sort((one, other) => one.name.localeCompare(other.name));
    const groups = { Slots: sorted("slot", slots), Bones: sorted("bone", bones) };
    this.#targets = [{ kind: "rig", name: "" }, ...groups.Slots, ...groups.Bones];
    part("target").replaceChildren(
      new Option("the whole rig"),
      ...Object.entries(groups).map(([label, targets]) =>
        make("optgroup", { label }, ...targets.map(({ kind, name }) => new Option(`${kind} ${name}`))),
      ),
    );
  }

  #select() {
    const { kind, name } = this.#review.target;
    part("target").selectedIndex = this.#targets.findIndex(
      (each) => each.kind === kind && each.name === name,
    );
  }

  /** The range, or else the frame on show. The picture is of the frame that was clicked, if that is in it. */
  #frames() {
    const { range, frame, click } = this.#review;
    const [start, end] = range ?? [frame, frame];
    const within = (/** @type {number} */ each) => start <= each && each <= end;
    if (click && within(click.frame)) return { start, end, frame: click.frame, point: click.point };
    return { start, end, frame: within(frame) ? frame : start, point: null };
  }

  async #save() {
    const summary = part("summary").value.trim();
    if (!summary) return part("summary").focus();
    const { build, target, animation, fps, skin, leadIn } = this.#review;
    const { start, end, frame, point } = this.#frames();
    const context = { animation, fps, frame, skin, leadIn, point: point?.map((n) => Number(n.toFixed(2))) };
    const category = part("composer").elements.category.value;
    const remark = {
      sourceHash: build.hash,
      frameStart: start,
      frameEnd: end,
      target,
      category,
      summary,
      context,
    };
    part("save").disabled = part("summary").readOnly = true;
    try {
      await this.#sync.send("comment", remark);
      part("summary").value = part("refusal").textContent = "";
      part("summary").blur();
      this.#review.choose(this.#review.target);
    } catch (error) {
      part("refusal").textContent = `Not saved: ${messageOf(error)}`;
    }
    part("save").disabled = part("summary").readOnly = false;
  }
}
