// Each engine behind one small interface, on a canvas with y down and an opaque background.
// `add` gives a rig inside a parent of its own, and `place` and `fade` act on that parent.

/** Counts what the engines ask of WebGL. */
export const counts = { draws: 0, textures: 0 };
for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  for (const [method, key, step] of [
    ["drawElements", "draws", 1],
    ["createTexture", "textures", 1],
    ["deleteTexture", "textures", -1],
  ]) {
    const original = prototype[method];
    prototype[method] = function (...given) {
      counts[key] += step;
      return original.apply(this, given);
    };
  }
}

export async function pixi({ background, ...options }) {
  const { AlphaFilter, Application, Container } = await import("pixi.js");
  const app = new Application();
  await app.init({ width: 64, height: 64, background, autoStart: false, ...options });
  // After the renderer, which is the harder order.
  const { PixiRig } = await import("/player/adapters/pixi.js");
  document.body.append(app.canvas);
  return {
    resize: (width, height) => app.renderer.resize(width, height),
    add: (assets) =>
      app.stage.addChild(new Container()).addChild(new PixiRig(assets, { ticker: app.ticker })),
    place({ parent }, x, y, scaleX, scaleY) {
      parent.position.set(x, y);
      parent.scale.set(scaleX, scaleY);
    },
    fade: ({ parent }, alpha) => (parent.alpha = alpha),
    bounds: (rig) => rig.getBounds().rectangle,
    offscreen(rig) {
      rig.filters = [new AlphaFilter()];
    },
    draw: () => app.render(),
    start: () => app.start(),
    stop: () => app.stop(),
  };
}

export async function phaser({ background, type = "WEBGL" }) {
  const Phaser = await import("phaser");
  const { PhaserRig } = await import("/player/adapters/phaser.js");
  const scene = await new Promise((resolve) => {
    new Phaser.Game({
      type: Phaser[type],
      backgroundColor: background,
      render: { antialiasGL: false, preserveDrawingBuffer: true },
      audio: { noAudio: true },
      banner: false,
      scene: {
        create() {
          resolve(this);
        },
      },
    });
  });
  const { game } = scene;
  await new Promise(requestAnimationFrame);
  game.loop.sleep();
  return {
    resize: (width, height) => game.scale.resize(width, height),
    add(assets) {
      const rig = new PhaserRig(scene, assets);
      scene.add.container(0, 0, [rig]);
      return rig;
    },
    // Half of the move is the camera's.
    place({ parentContainer }, x, y, scaleX, scaleY) {
      scene.cameras.main.setScroll(30, 20);
      parentContainer.setPosition(x + 30, y + 20).setScale(scaleX, scaleY);
    },
    fade: ({ parentContainer }, alpha) => parentContainer.setAlpha(alpha),
    bounds(rig) {
      const box = rig.getBounds();
      return box.setPosition(box.x - 30, box.y - 20);
    },
    offscreen(rig) {
      rig.enableFilters().filters.internal.addColorMatrix();
    },
    draw: () => game.step(0, 0),
    start: () => game.loop.wake(),
    stop: () => game.loop.sleep(),
  };
}

export async function three({ background }) {
  const THREE = await import("three");
  const { ThreeRig } = await import("/player/adapters/three.js");
  const renderer = new THREE.WebGLRenderer();
  document.body.append(renderer.domElement);
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(background);
  const camera = new THREE.OrthographicCamera(0, 1, 0, -1, -1, 1);
  const rigs = [];
  const direct = () => renderer.render(scene, camera);
  let draw = direct;
  return {
    resize(width, height) {
      renderer.setSize(width, height);
      Object.assign(camera, { right: width, bottom: -height }).updateProjectionMatrix();
    },
    add(assets) {
      rigs.push(new ThreeRig(assets, { renderer }));
      scene.add(new THREE.Group().add(rigs.at(-1)));
      return rigs.at(-1);
    },
    place({ parent }, x, y, scaleX, scaleY) {
      parent.position.set(x, -y, 0);
      parent.scale.set(scaleX, scaleY, 1);
    },
    fade: (rig, alpha) => (rig.opacity = alpha),
    bounds(rig) {
      const { min, max } = new THREE.Box3().setFromObject(rig.parent);
      return { x: min.x, y: -max.y, width: max.x - min.x, height: max.y - min.y };
    },
    // A render target holds linear light, which the second pass turns back into sRGB.
    offscreen() {
      const { width, height } = renderer.domElement;
      const target = new THREE.WebGLRenderTarget(width, height, { type: THREE.HalfFloatType });
      const plane = new THREE.PlaneGeometry(width, height).translate(width / 2, -height / 2, 0);
      const screen = new THREE.Mesh(plane, new THREE.MeshBasicMaterial({ map: target.texture }));
      draw = () => {
        renderer.setRenderTarget(target);
        direct();
        renderer.setRenderTarget(null);
        renderer.render(screen, camera);
      };
      return () => (draw = direct);
    },
    draw: () => draw(),
    start: () =>
      renderer.setAnimationLoop(() => {
        for (const rig of rigs) rig.update(1 / 60);
        draw();
      }),
    stop: () => renderer.setAnimationLoop(null),
  };
}
