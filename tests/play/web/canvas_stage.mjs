// What test_canvas.py does in the page. Poses come from Python, so that only drawing is under test.
import { CanvasRenderer } from "/player/draw/canvas.js";
import { RigCanvas } from "/player/draw/rig-canvas.js";
import { sharedSheet } from "/player/draw/sheet.js";
import { loadModel } from "/player/load.js";
import { Pose } from "/player/pose/pose.js";

/** How often each function of WebGL has been called. */
const calls = {};
const prototype = WebGL2RenderingContext.prototype;
for (const name of ["createProgram", "createTexture", "deleteTexture", "drawElements"]) {
  const original = prototype[name];
  calls[name] = 0;
  prototype[name] = function (...given) {
    calls[name]++;
    return original.apply(this, given);
  };
}

function poseOf({ model }, fields) {
  const pose = new Pose(model);
  for (const [name, numbers] of Object.entries(fields)) pose[name].set(numbers);
  return pose;
}

/** A renderer whose origin is at x, y on the page. */
function mount(assets, x, y, scale = 1, options = {}) {
  const element = document.body.appendChild(document.createElement("div"));
  element.style.cssText = `position:absolute;left:${x}px;top:${y}px;transform-origin:0 0;scale:${scale}`;
  const renderer = new CanvasRenderer(element, assets, options);
  return { element, renderer, canvas: element.querySelector("canvas") };
}

/** Loses a context, and returns the function that restores it. */
async function lose(gl) {
  const extension = gl.getExtension("WEBGL_lose_context");
  const heard = (name) => new Promise((done) => gl.canvas.addEventListener(name, () => setTimeout(done)));
  extension.loseContext();
  await heard("webglcontextlost");
  return () => {
    extension.restoreContext();
    return heard("webglcontextrestored");
  };
}

Object.assign(window, { RigCanvas, calls, loadModel, lose, mount, poseOf, sharedSheet });
