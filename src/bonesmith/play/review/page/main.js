// The page that `bonesmith review` serves.
import { ask, loadBuild } from "./api.js";
import { Composer } from "./composer.js";
import { messageOf, part } from "./dom.js";
import { Notes } from "./notes.js";
import { Pickers } from "./pickers.js";
import { Review } from "./review.js";
import { bindShortcuts } from "./shortcuts.js";
import { Stage } from "./stage.js";
import { Sync } from "./sync.js";
import { Timeline } from "./timeline.js";

try {
  const [setup, state] = await Promise.all([ask("setup"), ask("state")]);
  document.title = `${setup.title} · review`;
  part("title").textContent = setup.title;
  part("saved-in").textContent = `Saved as you go, in ${setup.savedIn}`;
  const review = new Review(setup, await loadBuild(state.build));
  // They hear of a change in this order, and the timeline reads the stage's pose.
  const [pickers, stage] = [new Pickers(review), new Stage(review)];
  const [timeline, sync] = [new Timeline(review, stage), new Sync(review, pickers)];
  new Composer(review, sync);
  new Notes(review, sync);
  bindShortcuts(review, stage, timeline, pickers);
  await sync.start(state);
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) review.togglePlaying();
} catch (error) {
  part("problems").textContent = messageOf(error);
  throw error;
}
