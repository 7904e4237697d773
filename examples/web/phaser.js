// A rig in a side-scrolling scene, inside a container with its shadow.
import { PhaserRig } from "bonesmith/phaser";
import Phaser from "phaser";
import { frameOf, loadExample, offerAnimations } from "./example.js";

const [WIDTH, HEIGHT, GROUND, SIZE] = [1280, 720, 630, 480];
/** Pixels a second at which the ground passes during a walk. */
const PACE = 250;

const assets = await loadExample();

class Meadow extends Phaser.Scene {
  create() {
    const sky = this.add.graphics().fillGradientStyle(0x232946, 0x232946, 0xf2a07b, 0xf2a07b);
    sky.fillRect(0, 0, WIDTH, GROUND).fillStyle(0xffe9c2).fillCircle(960, 330, 90);
    this.layers = [
      this.hills(0x8d6a94, 440, 50, 0.1),
      this.hills(0x5a4f80, 520, 36, 0.35),
      this.hills(0x2f3557, GROUND - 36, 5, 1),
    ];

    const hero = new PhaserRig(this, assets);
    const box = frameOf(assets, hero.rig);
    const scale = SIZE / Math.max(box.width, box.height);
    hero.setScale(scale).setY(box.y * scale);
    this.add.container(WIDTH / 2, GROUND, [this.add.ellipse(0, -2, 260, 30, 0x181c33, 0.7), hero]);

    this.pace = 0;
    offerAnimations(assets, (name) => {
      hero.play(name, { loop: true, mix: 0.25 });
      this.tweens.add({ targets: this, pace: name === "walk" ? PACE : 0, duration: 250 });
    });
  }

  /** A ridge two screens wide that repeats after one. `rate` is its share of the ground's speed. */
  hills(color, top, rise, rate) {
    const ridge = this.add.graphics().fillStyle(color).beginPath().moveTo(0, HEIGHT);
    for (let x = 0; x <= 2 * WIDTH; x += 16) {
      const turn = (x / WIDTH) * 2 * Math.PI;
      ridge.lineTo(x, top + rise * (Math.sin(2 * turn + top) + 0.4 * Math.sin(5 * turn)));
    }
    ridge.lineTo(2 * WIDTH, HEIGHT).fillPath();
    return { ridge, rate };
  }

  update(_time, milliseconds) {
    const step = (this.pace * milliseconds) / 1000;
    for (const { ridge, rate } of this.layers) ridge.x = (ridge.x - step * rate) % WIDTH;
  }
}

new Phaser.Game({
  type: Phaser.WEBGL,
  parent: "stage",
  scale: { mode: Phaser.Scale.FIT, autoCenter: Phaser.Scale.CENTER_BOTH, width: WIDTH, height: HEIGHT },
  scene: Meadow,
});
