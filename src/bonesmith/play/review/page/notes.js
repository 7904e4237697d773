// The verdict, and the lists of comments and of lint's findings.
import { address } from "./api.js";
import { framesText } from "./composer.js";
import { button, isOn, make, messageOf, part, toast } from "./dom.js";

/** @import { Comment, Finding } from "./api.js" */
/** @import { Review } from "./review.js" */
/** @import { Sync } from "./sync.js" */

const STATUSES = new Map([
  ["pending", "Pending"],
  ["approved", "Approved"],
  ["changes-requested", "Changes requested"],
]);
const SHORT_HASH = 8;

export class Notes {
  #review;
  #sync;
  /** A card lasts until its comment changes, or while it is edited. @type {Map<string, {key: string, card: HTMLElement}>} */
  #cards = new Map();

  /** @param {Review} review @param {Sync} sync */
  constructor(review, sync) {
    this.#review = review;
    this.#sync = sync;
    review.on(["shot", "feedback"], () => this.#showVerdict());
    review.on(["shot", "feedback"], () => this.#listComments());
    review.on(["shot", "findings"], () => this.#listFindings());
    for (const status of ["approved", "changes-requested"]) {
      part(status).onclick = () =>
        this.#send("verdict", { sourceHash: review.build.hash, status: isOn(status) ? "pending" : status });
    }
  }

  /** Whether it was saved. @param {string} route @param {object} body */
  async #send(route, body) {
    try {
      await this.#sync.send(route, body);
      return true;
    } catch (error) {
      toast(`Not saved: ${messageOf(error)}`);
      return false;
    }
  }

  #showVerdict() {
    const { feedback, build } = this.#review;
    const status = feedback?.builds[build.hash]?.status ?? "pending";
    Object.assign(part("status"), { textContent: STATUSES.get(status), className: `pill ${status}` });
    for (const id of ["approved", "changes-requested"]) part(id).ariaPressed = String(id === status);
    part("hash").textContent = build.hash.slice(0, SHORT_HASH);
  }

  /** Open ones first, newest first. */
  #listComments() {
    const { feedback, build } = this.#review;
    const comments = [...(feedback?.feedback ?? [])].reverse().sort((a, b) => +a.resolved - +b.resolved);
    const cards = new Map();
    for (const comment of comments) {
      const [key, old] = [JSON.stringify([comment, build.hash]), this.#cards.get(comment.id)];
      const isKept = old && (old.key === key || old.card.querySelector("textarea"));
      cards.set(comment.id, isKept ? old : { key, card: this.#card(comment) });
    }
    this.#cards = cards;
    const [list, wanted] = [part("comments"), [...cards.values()].map(({ card }) => card)];
    // Only what differs is touched: moving a card would take the focus from it.
    for (const card of [...list.children]) if (!wanted.includes(card)) card.remove();
    for (const [n, card] of wanted.entries())
      if (list.children[n] !== card) list.insertBefore(card, list.children[n]);
    const open = comments.filter(({ resolved }) => !resolved).length;
    part("comment-count").textContent = comments.length ? `${open} open` : "none yet";
  }

  /** @param {Comment} comment */
  #card(comment) {
    const { id, target, context, category, summary, resolved, sourceHash, frameStart, frameEnd } = comment;
    const when =
      context.animation === null ? "setup pose" : `${context.animation}, ${framesText(frameStart, frameEnd)}`;
    const head = button("", () => this.#review.revisit(comment), "head");
    head.append(
      make("span", { className: "number" }, id.slice(1)),
      make("b", {}, target.kind === "rig" ? "whole rig" : `${target.kind} ${target.name}`),
      make("span", {}, when),
    );
    const words = make("p", { dir: "auto" }, summary);
    const isEarlier = sourceHash !== this.#review.build.hash;
    const href = address("spot", { id });
    const actions = make(
      "div",
      { className: "actions" },
      make(
        "span",
        {},
        isEarlier ? `${category} · earlier build ${sourceHash.slice(0, SHORT_HASH)}` : category,
      ),
      make("a", { href, target: "_blank", title: "The spot, as it was seen" }, "Picture"),
      button("Edit", () => words.isConnected && this.#edit(comment, words)),
      button(
        "Delete",
        () => confirm(`Delete comment ${id.slice(1)}?`) && this.#send("remove", { id, was: summary }),
      ),
      button(resolved ? "Reopen" : "Resolve", () => this.#send("change", { id, resolved: !resolved })),
    );
    const className = ["card", category, isEarlier ? "earlier" : "", resolved ? "resolved" : ""].join(" ");
    return make("li", { className }, head, words, actions);
  }

  /** @param {Comment} comment @param {HTMLElement} words */
  #edit({ id, summary }, words) {
    const box = make("textarea", { value: summary, rows: 3, ariaLabel: `Comment ${id.slice(1)}` });
    const theirs = make("p", { role: "alert" });
    let was = summary;
    const close = () => {
      editor.replaceWith(words);
      this.#listComments();
    };
    const save = async () => {
      if (await this.#send("change", { id, was, summary: box.value.trim() || was })) return close();
      await this.#sync.poll();
      const latest = this.#review.feedback?.feedback.find((each) => each.id === id)?.summary ?? was;
      if (latest !== was)
        theirs.textContent = `Changed elsewhere to “${latest}”. Save again to replace that.`;
      was = latest;
    };
    /** @type {HTMLElement} */
    const editor = make(
      "div",
      { className: "editor" },
      box,
      theirs,
      button("Save", save, "primary"),
      button("Cancel", close),
    );
    words.replaceWith(editor);
    box.focus();
  }

  #listFindings() {
    const { findings } = this.#review;
    const isKnown = Array.isArray(findings);
    part("lint-count").textContent = isKnown ? findings.length || "nothing found" : findings;
    part("findings").replaceChildren(...(isKnown ? findings.map((each) => this.#finding(each)) : []));
  }

  /** @param {Finding} finding */
  #finding(finding) {
    const { code, message, fix, time, severity } = finding;
    const head = button("", () => this.#review.examine(finding), "head");
    const when = `frame ${this.#review.frameAt(time)}`;
    head.append(make("span", { className: "number" }, "!"), make("b", {}, code), make("span", {}, when));
    const advice = make("details", {}, make("summary", {}, "Fix"), fix);
    return make("li", { className: `card ${severity}` }, head, make("p", {}, message), advice);
  }
}
