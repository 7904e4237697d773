// Choosing the animation, the skin, and what to compare with.
import { fill, part } from "./dom.js";
import { buildReference, sourceReference } from "./references.js";

/** @import { Build } from "./api.js" */
/** @import { Reference } from "./references.js" */
/** @import { Review } from "./review.js" */

export class Pickers {
  #review;
  #sources;
  /** @type {Map<string, Reference>} */
  #builds = new Map();
  /** A person chose to compare with nothing. */
  #isAlone = false;

  /** @param {Review} review */
  constructor(review) {
    this.#review = review;
    this.#sources = review.setup.sources.map(sourceReference);
    review.chooseReference = (isNewAnimation) => this.#chosen(isNewAnimation);
    review.on(["shot"], () => this.#fill());
    part("animation").onchange = () =>
      review.show({ animation: review.model.animations[part("animation").selectedIndex]?.name ?? null });
    part("skin").onchange = () => review.show({ skin: review.model.skins[part("skin").selectedIndex].name });
    part("reference").onchange = () => {
      const reference = this.#offered()[part("reference").selectedIndex - 1] ?? null;
      this.#isAlone = reference === null;
      review.show({ reference });
    };
  }

  /** Shows what the command asked for, or else the first animation that has a source. */
  start() {
    const { setup, model } = this.#review;
    const names = model.animations.map(({ name }) => name);
    const sourced = names.find((name) => setup.sources.some(({ animations }) => animations?.includes(name)));
    this.#review.animation = setup.animation ?? sourced ?? names[0] ?? null;
    const skin = setup.skin ?? setup.sources.find((source) => source.skin)?.skin ?? null;
    this.#review.show({ skin, reference: this.#offered()[0] ?? null });
  }

  /** Offers a build, in place of any of that name. `Review.show` must follow. @param {string} name @param {Build} build */
  offer(name, build) {
    const [old, fresh] = [this.#builds.get(name), buildReference(name, build)];
    this.#builds.set(name, fresh);
    if (old === this.#review.reference) this.#review.reference = fresh;
    old?.dispose?.();
  }

  /** Moves to the next animation, or the one before. @param {number} by */
  turn(by) {
    const select = part("animation");
    select.selectedIndex = (select.selectedIndex + by + select.length) % select.length;
    select.onchange();
  }

  #offered() {
    const { animation } = this.#review;
    const fitting = this.#sources.filter(({ animations }) => animations?.includes(animation) ?? true);
    return [...fitting, ...this.#builds.values()];
  }

  /** @param {boolean} isNewAnimation */
  #chosen(isNewAnimation) {
    const [{ reference }, offered] = [this.#review, this.#offered()];
    if (reference && offered.includes(reference)) return reference;
    const source = offered.find((each) => this.#sources.includes(each));
    return (isNewAnimation && !this.#isAlone && source) || null;
  }

  #fill() {
    const { model, animation, skin, reference } = this.#review;
    const [animations, skins] = [model.animations, model.skins].map((all) => all.map(({ name }) => name));
    const offered = this.#offered();
    fill(part("animation"), [...animations, "Setup pose"], [...animations, null].indexOf(animation));
    fill(part("skin"), skins, skins.indexOf(skin ?? "default"));
    fill(
      part("reference"),
      ["Nothing", ...offered.map(({ name }) => name)],
      [null, ...offered].indexOf(reference),
    );
    part("skin").parentElement.hidden = skins.length < 2;
    part("reference").parentElement.hidden = offered.length === 0;
  }
}
