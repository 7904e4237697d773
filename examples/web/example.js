// What the three examples share, none of it to do with an engine.
import { loadModel } from "bonesmith";

const DEMO = "../../bonesmith-demo/build/skeleton.model.json";

/** Loads the model that `?model=` names, or the demo's. A failure is shown on the page. */
export async function loadExample() {
  try {
    return await loadModel(new URLSearchParams(location.search).get("model") ?? DEMO);
  } catch (error) {
    const advice = "Run `bonesmith demo` in the repository's root, or add ?model=URL.";
    document.querySelector("nav").textContent = `${error.message}. ${advice}`;
    throw error;
  }
}

/** Adds a button for each animation, and presses "walk" if there is one, else the first. */
export function offerAnimations(assets, play) {
  const buttons = assets.animations.map(({ name }) => {
    const button = document.createElement("button");
    button.textContent = name;
    button.onclick = () => {
      for (const each of buttons) each.ariaPressed = each === button;
      play(name);
    };
    return button;
  });
  document.querySelector("nav").append(...buttons);
  (buttons.find((button) => button.textContent === "walk") ?? buttons[0])?.click();
}

/** A box that frames the rig, in its own units with y up. */
export function frameOf(assets, rig) {
  return assets.stage ?? rig.bounds();
}
