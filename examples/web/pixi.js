// Three instances of one model, scaled and tinted like any other container.
import { PixiRig } from "bonesmith/pixi";
import { Application, Container, Graphics } from "pixi.js";
import { frameOf, loadExample, offerAnimations } from "./example.js";

const assets = await loadExample();
const app = new Application();
await app.init({
  resizeTo: window,
  background: 0x232946,
  antialias: true,
  autoDensity: true,
  resolution: devicePixelRatio,
});
document.querySelector("#stage").append(app.canvas);

const set = app.stage.addChild(new Container());
const backdrop = set.addChild(new Graphics());
backdrop.circle(0, -260, 470).fill(0x2b3259).circle(0, -260, 370).fill(0x394174);
backdrop.circle(0, -260, 270).fill(0xffe9c2).rect(-5000, -70, 10000, 5000).fill(0x181c33);

const rigs = [
  { x: -340, y: -35, size: 400, tint: 0xb9bfee },
  { x: 340, y: -35, size: 400, tint: 0xb9bfee },
  { x: 0, y: 10, size: 540, tint: 0xffffff },
].map(({ x, y, size, tint }) => {
  backdrop.ellipse(x, y - 2, size / 4, size / 32).fill(0x0e1022);
  const rig = set.addChild(new PixiRig(assets, { ticker: app.ticker }));
  const box = frameOf(assets, rig.rig);
  rig.pivot.y = -box.y;
  rig.position.set(x, y);
  rig.scale.set(size / Math.max(box.width, box.height));
  rig.tint = tint;
  return rig;
});

offerAnimations(assets, (name) => {
  for (const rig of rigs) rig.play(name, { loop: true, mix: 0.25 });
});
// Out of step with each other.
for (const [index, rig] of rigs.entries()) rig.update(index * 0.3);

function fit() {
  const { width, height } = app.screen;
  set.position.set(width / 2, height * 0.88);
  set.scale.set(Math.min(width / 700, height / 720));
}
app.renderer.on("resize", fit);
fit();
