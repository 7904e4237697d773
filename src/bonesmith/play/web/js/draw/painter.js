// A WebGL context that paints `Geometry`, in as few calls as its pages and blend modes allow.
import { BlendMode } from "../model/layout.js";
import { RUN, RunField } from "./geometry.js";
import { withRoom } from "./room.js";
import { GLOWS, Pass, UNITS, useProgram } from "./shader.js";

/** @import { Assets } from "../load.js" */
/** @import { Geometry } from "./geometry.js" */

/**
 * @typedef {{image: HTMLImageElement, pma: boolean, texture: WebGLTexture | null, unit: number}} Texture
 *   `unit` is the one that it was last given.
 * @typedef {(limit: {code: string, slot: string | null, message: string}) => void} Report
 */

/** The longest side of a canvas, in pixels: a square of this is the most that iOS allows. */
const LONGEST_SIDE = 4096;

/** The canvas is left transparent where nothing is drawn, and premultiplied. */
export class Painter {
  /** The longest side that the canvas may be given, in pixels. */
  longestSide = LONGEST_SIDE;
  /** @type {Map<Assets, {users: number, textures: Texture[]}>} */
  #held = new Map();
  /** The textures of the batch being planned, by unit. @type {(Texture | null)[]} */
  #batch = Array(UNITS).fill(null);
  /** What GL has on each unit. @type {(WebGLTexture | null)[]} */
  #bound = Array(UNITS).fill(null);
  /** By run: its unit, and whether it starts a batch. */
  #units = new Uint8Array(0);
  #starts = new Uint8Array(0);
  #glowed = false;
  #listening = new AbortController();
  /** @type {WebGLBuffer[]} */
  #buffers = [];
  /** @type {WebGLTexture | null} */
  #scratch = null;
  /** @type {WebGLUniformLocation | null} */
  #frameAt = null;
  /** @type {WebGLUniformLocation | null} */
  #passAt = null;

  /**
   * @param {HTMLCanvasElement | OffscreenCanvas} canvas
   * @param {() => void} restored Called when a lost context is back, and all must be painted again.
   */
  constructor(canvas, restored) {
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
    if (!gl) throw new Error("this browser has no WebGL 2, which canvas mode and meshes need");
    this.gl = /** @type {WebGL2RenderingContext} */ (gl);
    const { signal } = this.#listening;
    // Without this the browser never restores it.
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault(), { signal });
    const restore = () => {
      this.#setUp();
      restored();
    };
    canvas.addEventListener("webglcontextrestored", restore, { signal });
    this.#setUp();
  }

  #setUp() {
    const { gl } = this;
    this.longestSide = Math.min(LONGEST_SIDE, gl.getParameter(gl.MAX_TEXTURE_SIZE) ?? LONGEST_SIDE);
    const program = useProgram(gl);
    if (gl.isContextLost()) return;
    this.#frameAt = gl.getUniformLocation(program, "frame");
    this.#passAt = gl.getUniformLocation(program, "pass");
    this.#buffers = [0, 1, 2, 3, 4].map(() => gl.createBuffer());
    for (let i = 0; i < 4; i++) {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffers[i]);
      gl.enableVertexAttribArray(i);
      gl.vertexAttribPointer(i, i < 2 ? 2 : 4, i < 2 ? gl.FLOAT : gl.UNSIGNED_BYTE, i > 1, 0, 0);
    }
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.#buffers[4]);
    gl.enable(gl.BLEND);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    this.#bound.fill(null);
    this.#scratch = this.#newTexture();
    this.#blankUnits();
    for (const { textures } of this.#held.values()) for (const each of textures) this.#upload(each);
  }

  /** Empties the scratch texture and puts it on every unit, since browsers warn of a unit with none. */
  #blankUnits() {
    const { gl } = this;
    for (let unit = 0; unit < UNITS; unit++) this.#bind(unit, this.#scratch);
    this.#select(this.#scratch);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }

  /** Leaves it selected. */
  #newTexture() {
    const { gl } = this;
    const texture = gl.createTexture();
    this.#select(texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    return texture;
  }

  /** @param {Texture} page */
  #upload(page) {
    const { gl } = this;
    page.texture = this.#newTexture();
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, !page.pma);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, page.image);
  }

  /** @param {number} unit @param {WebGLTexture | null} texture */
  #bind(unit, texture) {
    if (this.#bound[unit] === texture) return;
    this.#bound[unit] = texture;
    this.gl.activeTexture(this.gl.TEXTURE0 + unit);
    this.gl.bindTexture(this.gl.TEXTURE_2D, texture);
  }

  /** Makes it the texture that GL's calls change, on unit 0. @param {WebGLTexture | null} texture */
  #select(texture) {
    this.#bind(0, texture);
    this.gl.activeTexture(this.gl.TEXTURE0);
  }

  /**
   * The textures of `assets`, one a page, which last until each `hold` has had its `release`.
   * @param {Assets} assets @param {Report} [report]
   */
  hold(assets, report) {
    const { model, images } = assets;
    let held = this.#held.get(assets);
    if (!held) {
      const textures = images.map((image, i) => ({ image, pma: model.pages[i].pma, texture: null, unit: 0 }));
      for (const each of textures) this.#upload(each);
      held = { users: 0, textures };
      this.#held.set(assets, held);
    }
    held.users++;
    const most = this.gl.getParameter(this.gl.MAX_TEXTURE_SIZE) ?? Infinity;
    images.forEach(({ width, height }, i) => {
      if (Math.max(width, height) <= most) return;
      const message = `image "${model.pages[i].image}" is drawn black: this device takes ${most} px a side`;
      report?.({ code: "page-too-large", slot: null, message });
    });
    return held.textures;
  }

  /** @param {Assets} assets */
  release(assets) {
    const held = this.#held.get(assets);
    if (!held || --held.users) return;
    this.#held.delete(assets);
    this.#batch.fill(null);
    this.#blankUnits();
    for (const { texture } of held.textures) this.gl.deleteTexture(texture);
  }

  /**
   * Paints into the viewport. It keeps each vertex's texture unit in the spare byte of `geometry.dark`.
   * @param {Geometry} geometry @param {Texture[]} textures By the page numbers of its runs.
   * @param {Float32Array} frame Takes positions to the viewport's -1..1: x and y factors, then offsets.
   */
  paint(geometry, textures, frame) {
    const { gl } = this;
    const { runs, runCount, vertexCount, indexCount } = geometry;
    if (!indexCount) return;
    this.#plan(geometry, textures);
    this.#send(0, geometry.positions, vertexCount * 2);
    this.#send(1, geometry.uvs, vertexCount * 2);
    this.#send(2, geometry.light, vertexCount * 4);
    this.#send(3, geometry.dark, vertexCount * 4);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, geometry.indices, gl.STREAM_DRAW, 0, indexCount);
    gl.uniform4fv(this.#frameAt, frame);
    for (let run = 0, first = 0; run < runCount; run++) {
      const at = run * RUN;
      this.#bind(this.#units[run], textures[runs[at + RunField.PAGE]].texture);
      if (run + 1 < runCount && !this.#starts[run + 1]) continue;
      const end = runs[at + RunField.FIRST_INDEX] + runs[at + RunField.INDEX_COUNT];
      this.#drawBatch(runs[at + RunField.BLEND], first, end - first);
      first = end;
    }
  }

  /**
   * Groups runs into batches of one blend function and at most `UNITS` pages.
   * @param {Geometry} geometry @param {Texture[]} textures
   */
  #plan({ runs, runCount, dark }, textures) {
    this.#units = withRoom(this.#units, runCount);
    this.#starts = withRoom(this.#starts, runCount);
    const batch = this.#batch;
    for (let run = 0, used = 0, before = -1; run < runCount; run++) {
      const at = run * RUN;
      const page = textures[runs[at + RunField.PAGE]];
      const blend = runs[at + RunField.BLEND];
      // Additive is normal with no alpha, so the two share batches.
      const kind = blend === BlendMode.ADDITIVE ? BlendMode.NORMAL : blend;
      const isIn = page.unit < used && batch[page.unit] === page;
      const starts = kind !== before || kind === BlendMode.MULTIPLY || (!isIn && used === UNITS);
      if (starts) used = 0;
      if (starts || !isIn) {
        page.unit = used++;
        batch[page.unit] = page;
      }
      before = kind;
      this.#units[run] = page.unit;
      this.#starts[run] = starts ? 1 : 0;
      const glows = blend === BlendMode.ADDITIVE || blend === BlendMode.SCREEN;
      this.#glowed ||= glows;
      const code = page.unit + (glows ? GLOWS : 0);
      const first = runs[at + RunField.FIRST_VERTEX];
      for (let i = first + runs[at + RunField.VERTEX_COUNT]; i > first; i--) dark[4 * i - 1] = code;
    }
  }

  /** @param {number} attribute @param {Float32Array | Uint8Array} numbers @param {number} count */
  #send(attribute, numbers, count) {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffers[attribute]);
    // New storage each time, so that this need not wait for the draw that reads the old.
    gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STREAM_DRAW, 0, count);
  }

  /** @param {number} blend @param {number} first @param {number} count Of indices. */
  #drawBatch(blend, first, count) {
    const { gl } = this;
    const multiplies = blend === BlendMode.MULTIPLY;
    const under = blend === BlendMode.SCREEN ? gl.ONE_MINUS_SRC_COLOR : gl.ONE_MINUS_SRC_ALPHA;
    gl.blendFunc(multiplies ? gl.DST_COLOR : gl.ONE, under);
    gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, first * 4);
    if (!multiplies) return;
    gl.uniform1i(this.#passAt, Pass.STAIN);
    gl.blendFunc(gl.ONE_MINUS_DST_ALPHA, gl.ONE);
    gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, first * 4);
    gl.uniform1i(this.#passAt, Pass.PLAIN);
  }

  /**
   * Ends a picture that was painted within this many pixels of the bottom left corner. A glow leaves colour
   * above alpha, which browsers compose in different ways, so alpha is raised to meet it.
   * @param {number} width @param {number} height
   */
  finish(width, height) {
    if (!this.#glowed) return;
    this.#glowed = false;
    const { gl } = this;
    this.#select(this.#scratch);
    gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 0, 0, width, height, 0);
    gl.viewport(0, 0, width, height);
    gl.uniform1i(this.#passAt, Pass.RAISE_ALPHA);
    gl.blendFunc(gl.ONE, gl.ZERO);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.uniform1i(this.#passAt, Pass.PLAIN);
  }

  /** Gives the context back now: a page may have only about 16. */
  dispose() {
    this.#listening.abort();
    this.#held.clear();
    this.gl.getExtension("WEBGL_lose_context")?.loseContext();
  }
}
