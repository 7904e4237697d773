// Keeping up with the server: rebuilds, what other tabs have saved, and lint.
import { address, ask, loadBuild } from "./api.js";
import { messageOf, part, toast } from "./dom.js";

/** @import { State } from "./api.js" */
/** @import { Pickers } from "./pickers.js" */
/** @import { Review } from "./review.js" */

// Polled: a browser allows a host six connections, and a stream for each tab would use them up.
const POLL_MS = 1000;

export class Sync {
  #review;
  #pickers;
  #against = "";
  #edition = 0;
  #linted = "";
  /** One request at a time, so that an old answer cannot follow a new one. @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {Review} review @param {Pickers} pickers */
  constructor(review, pickers) {
    this.#review = review;
    this.#pickers = pickers;
    review.on(["shot"], () => this.#lint());
  }

  /** Shows the first state, then follows. @param {State} state */
  async start(state) {
    this.#edition = state.edition;
    await this.#takeAgainst(state);
    this.#pickers.start();
    await this.#take(state);
    const again = () => setTimeout(() => (document.hidden ? again() : this.poll().then(again)), POLL_MS);
    again();
  }

  async poll() {
    await this.send("state").catch((error) => this.#complain([messageOf(error)]));
  }

  /** Rejects if the server did not take it. @param {string} route @param {object} [body] */
  send(route, body) {
    const done = this.#queue.then(async () => {
      const state = await ask(route, body);
      await this.#take(state).catch((error) => this.#complain([messageOf(error)]));
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {State} state */
  async #take(state) {
    const review = this.#review;
    this.#complain(state.problems);
    if (state.feedback && JSON.stringify(state.feedback) !== JSON.stringify(review.feedback)) {
      review.feedback = state.feedback;
      review.changed("feedback");
    }
    this.#edition = state.edition;
    if (await this.#takeAgainst(state)) review.show({});
    if (state.build.hash !== review.build.hash) {
      const build = await loadBuild(state.build);
      this.#pickers.offer("Previous build", review.build);
      review.show({ build });
      toast("Rebuilt. The previous build is under Compare.");
    }
    this.#lint();
  }

  /** Whether the other build is new. @param {State} state */
  async #takeAgainst({ against }) {
    if (!against || against.hash === this.#against) return false;
    this.#pickers.offer(`Other build (${this.#review.setup.against})`, await loadBuild(against));
    this.#against = against.hash;
    return true;
  }

  /** @param {string[]} problems */
  #complain(problems) {
    // A screen reader would read it out again each second.
    if (part("problems").textContent !== problems.join("\n"))
      part("problems").textContent = problems.join("\n");
  }

  async #lint() {
    const review = this.#review;
    const url = address("lint", { animation: review.animation, skin: review.skin, edition: this.#edition });
    if (url === this.#linted) return;
    this.#linted = url;
    review.findings = "running…";
    review.changed("findings");
    const findings = await ask(url).catch((error) => `did not run: ${messageOf(error)}`);
    if (url !== this.#linted) return;
    review.findings = findings;
    review.changed("findings");
  }
}
