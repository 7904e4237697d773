// The page side of web_draw.py. Each scene is made once, and returns what it does for a frame.
import { CanvasRenderer } from "/player/draw/canvas.js";
import { RigCanvas } from "/player/draw/rig-canvas.js";
import { loadModel } from "/player/load.js";
import { Rig } from "/player/rig.js";

const STEP = 1 / 60;
const COLUMNS = 8;

/** Where rig `i` has its origin in a grid of cells, in CSS px from the top left. */
const placeOf = (i, { cell, scale, box }) => ({
  x: (i % COLUMNS) * cell - box.x * scale,
  y: (Math.floor(i / COLUMNS) + 1) * cell + box.y * scale,
});

function add(tag, style) {
  const element = document.body.appendChild(document.createElement(tag));
  element.style.cssText = `position:absolute;${style}`;
  return element;
}

function cellCanvas(i, { cell }) {
  const canvas = add("canvas", `left:${(i % COLUMNS) * cell}px;top:${Math.floor(i / COLUMNS) * cell}px`);
  return Object.assign(canvas, { width: cell, height: cell });
}

async function ourRigs({ count, animation }) {
  const assets = await loadModel("rig/skeleton.model.json");
  const rigs = Array.from({ length: count }, (_, i) => {
    const rig = new Rig(assets);
    rig.play(animation, { loop: true });
    rig.advance(i * STEP);
    return rig;
  });
  return { assets, rigs };
}

/** The official runtime on `canvas`: `pose(i)` steps a skeleton, and `draw(first, end)` draws some. */
async function official(canvas, count, job) {
  const context = new spine.ManagedWebGLRenderingContext(canvas, { antialias: false });
  const atlas = new spine.TextureAtlas(job.atlas);
  const { images } = await loadModel("rig/skeleton.model.json");
  for (const [i, page] of atlas.pages.entries())
    page.setTexture(new spine.GLTexture(context, images[i], page.pma));
  const data = new spine.SkeletonJson(new spine.AtlasAttachmentLoader(atlas)).readSkeletonData(job.skeleton);
  const skeletons = Array.from({ length: count }, () => new spine.Skeleton(data));
  const states = skeletons.map((_, i) => {
    const state = new spine.AnimationState(new spine.AnimationStateData(data));
    state.setAnimation(0, job.animation, true).trackTime = i * STEP;
    return state;
  });
  const renderer = new spine.SceneRenderer(canvas, context);
  const [width, height] = [canvas.width / job.scale, canvas.height / job.scale];
  renderer.camera.position.set(job.box.x + width / 2, job.box.y + height / 2, 0);
  renderer.camera.setViewport(width, height);
  const frame = () => {
    context.gl.clear(context.gl.COLOR_BUFFER_BIT);
    renderer.begin();
    for (let i = 0; i < count; i++) {
      states[i].update(STEP);
      states[i].apply(skeletons[i]);
      skeletons[i].update(STEP);
      skeletons[i].updateWorldTransform(spine.Physics.update);
      renderer.drawSkeleton(skeletons[i]);
    }
    renderer.end();
  };
  return { skeletons, frame };
}

const scenes = {
  async ourCrowd(job) {
    const { assets, rigs } = await ourRigs(job);
    const side = COLUMNS * job.cell;
    const canvas = new RigCanvas(add("div", `width:${side}px;height:${side}px`), assets);
    const placed = rigs.map((rig, i) => ({ rig, scale: job.scale, ...placeOf(i, job) }));
    return () => {
      for (const rig of rigs) rig.advance(STEP);
      canvas.draw(placed);
    };
  },

  async ourPlayers(job) {
    const { assets, rigs } = await ourRigs(job);
    const renderers = rigs.map((_, i) => {
      const { x, y } = placeOf(i, job);
      const element = add("div", `left:${x}px;top:${y}px;transform-origin:0 0;scale:${job.scale}`);
      return new CanvasRenderer(element, assets);
    });
    return () => {
      for (let i = 0; i < rigs.length; i++) {
        rigs[i].advance(STEP);
        renderers[i].draw(rigs[i].pose);
      }
    };
  },

  async officialCrowd(job) {
    const { skeletons, frame } = await official(cellCanvas(0, { cell: COLUMNS * job.cell }), job.count, job);
    const apart = job.cell / job.scale;
    for (const [i, each] of skeletons.entries())
      each.setPosition((i % COLUMNS) * apart, Math.floor(i / COLUMNS) * apart);
    return frame;
  },

  /** A context for each, which Chromium allows for 16. */
  async officialPlayers(job) {
    const players = [];
    for (let i = 0; i < job.count; i++) players.push(await official(cellCanvas(i, job), 1, job));
    return () => {
      for (const player of players) player.frame();
    };
  },

  /** Past 16: its best case, a hidden crowd of which each player copies a cell. */
  async officialCopied(job) {
    const frame = await scenes.officialCrowd(job);
    const sheet = document.querySelector("canvas");
    sheet.remove();
    const targets = Array.from({ length: job.count }, (_, i) => cellCanvas(i, job).getContext("2d"));
    const { cell } = job;
    return async () => {
      frame();
      const picture = await createImageBitmap(sheet);
      for (let i = 0; i < targets.length; i++) {
        targets[i].clearRect(0, 0, cell, cell);
        targets[i].drawImage(
          picture,
          (i % COLUMNS) * cell,
          Math.floor(i / COLUMNS) * cell,
          cell,
          cell,
          0,
          0,
          cell,
          cell,
        );
      }
      picture.close();
    };
  },
};

let frame;

window.prepare = async (scene, job) => {
  frame = await scenes[scene](job);
};

/** Milliseconds of script in each of `count` frames, with the microtasks that they queue. */
window.time = async (count) => {
  const times = [];
  while (times.length < count) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    await frame();
    times.push(performance.now() - start);
  }
  return times;
};
