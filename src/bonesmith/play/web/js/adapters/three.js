// A rig as a Three.js group.
import * as THREE from "three";
import { RUN, RunField } from "../draw/geometry.js";
import { BlendMode } from "../model/layout.js";
import { BLEND_PASSES, Figure, TexturePool, warnOnce } from "./shared.js";
import { rigMaterial, UNITS } from "./three-material.js";

/** @import { Assets } from "../load.js" */
/** @import { PlayOptions } from "../rig.js" */
/** @import { RigOptions } from "./shared.js" */

const textures = new TexturePool(
  (image, premultiplied) => {
    const texture = new THREE.Texture(image);
    texture.flipY = false;
    texture.premultiplyAlpha = !premultiplied;
    // Mipmaps would mix an atlas's neighbouring regions.
    texture.generateMipmaps = false;
    texture.minFilter = THREE.LinearFilter;
    texture.needsUpdate = true;
    return texture;
  },
  (texture) => texture.dispose(),
);

/** The rig lies in the group's xy plane, in its own units, with y up. It is seen from both sides. */
export class ThreeRig extends THREE.Group {
  #figure;
  #opacity = { value: 1 };
  /** @type {THREE.Mesh<THREE.BufferGeometry, THREE.ShaderMaterial[]>} */
  #mesh = new THREE.Mesh(new THREE.BufferGeometry(), []);
  /** By bank of `UNITS` pages and then `BlendMode`: the index of its first pass's material. @type {number[]} */
  #materialOf = [];
  /** The mesh's attributes and its index. @type {THREE.BufferAttribute[]} */
  #buffers = [];
  #positions = new Float32Array(0);
  #units = new Float32Array(0);
  #box = new THREE.Box3();
  /** About the origin, because Three sorts by its centre, and rigs should not swap places as they move. */
  #sphere = new THREE.Sphere();

  /**
   * @param {Assets} assets
   * @param {RigOptions & {renderer?: THREE.WebGLRenderer}} [options] With `renderer`, the textures are
   *   uploaded now and not in the first frame.
   */
  constructor(assets, { renderer, ...options } = {}) {
    super();
    this.#figure = new Figure(assets, textures, options);
    /** Tracks, skins, events, bones and the rest. A change made here shows after the next `update`. */
    this.rig = this.#figure.rig;
    if (renderer && "isWebGPURenderer" in renderer) {
      warnOnce("Three's WebGPURenderer cannot draw a rig; use WebGLRenderer");
    } else {
      for (const texture of this.#figure.textures) renderer?.initTexture(texture);
      this.add(this.#mesh);
    }
    this.#show();
  }

  /** Fades every slot, from 0 to 1. Three's groups have no alpha of their own. */
  get opacity() {
    return this.#opacity.value;
  }

  set opacity(value) {
    this.#opacity.value = value;
  }

  /** As `Rig.play`. @param {string} name @param {PlayOptions} [options] */
  play(name, options) {
    this.rig.play(name, options);
    this.#show();
  }

  /** Advances the rig and shows its pose. @param {number} dt Seconds. */
  update(dt) {
    if (this.#figure.disposed) return;
    this.rig.advance(dt);
    this.#show();
  }

  /** Leaves the scene. The textures go with the last rig that uses them. */
  destroy() {
    this.removeFromParent();
    this.remove(this.#mesh);
    this.#mesh.geometry.dispose();
    for (const material of this.#mesh.material.splice(0)) material.dispose();
    this.#figure.dispose();
  }

  #show() {
    if (this.#figure.disposed) return;
    this.#figure.refresh();
    const { positions, uvs, indices, vertexCount } = this.#figure.geometry;
    if (this.#buffers[0]?.array !== indices || this.#buffers[1].array !== uvs) this.#allocate();
    // Ray casting needs a z.
    for (let i = 0, spatial = this.#positions; i < vertexCount; i++) {
      spatial[3 * i] = positions[2 * i];
      spatial[3 * i + 1] = positions[2 * i + 1];
    }
    for (let i = 0; i < this.#buffers.length; i++) this.#buffers[i].needsUpdate = true;
    this.#group();
    this.#bound();
  }

  /** Three cannot resize a buffer, so the mesh gets a new geometry when the triangles outgrow theirs. */
  #allocate() {
    const { uvs, light, dark, indices } = this.#figure.geometry;
    this.#positions = new Float32Array((uvs.length / 2) * 3);
    this.#units = new Float32Array(uvs.length / 2);
    const geometry = new THREE.BufferGeometry();
    const index = new THREE.BufferAttribute(indices, 1);
    const attributes = {
      uv: new THREE.BufferAttribute(uvs, 2),
      position: new THREE.BufferAttribute(this.#positions, 3),
      light: new THREE.BufferAttribute(light, 4, true),
      dark: new THREE.BufferAttribute(dark, 4, true),
      unit: new THREE.BufferAttribute(this.#units, 1),
    };
    this.#buffers = [index, ...Object.values(attributes)].map((each) =>
      each.setUsage(THREE.DynamicDrawUsage),
    );
    for (const [name, attribute] of Object.entries(attributes)) geometry.setAttribute(name, attribute);
    geometry.setIndex(index);
    geometry.boundingBox = this.#box;
    geometry.boundingSphere = this.#sphere;
    this.#mesh.geometry.dispose();
    this.#mesh.geometry = geometry;
  }

  /** Makes a group, which is a draw call, of each stretch of runs with one material. */
  #group() {
    const { runs, runCount } = this.#figure.geometry;
    const { geometry, material: materials } = this.#mesh;
    const { groups } = geometry;
    let count = 0;
    for (let row = 0; row < runCount * RUN; row += RUN) {
      const page = runs[row + RunField.PAGE];
      const blend = runs[row + RunField.BLEND];
      const firstVertex = runs[row + RunField.FIRST_VERTEX];
      this.#units.fill(page % UNITS, firstVertex, firstVertex + runs[row + RunField.VERTEX_COUNT]);
      const material = this.#material(Math.floor(page / UNITS), blend);
      if (count && groups[count - 1].materialIndex === material && blend !== BlendMode.MULTIPLY) {
        groups[count - 1].count += runs[row + RunField.INDEX_COUNT];
        continue;
      }
      for (let pass = 0; pass < BLEND_PASSES[blend].length; pass++, count++) {
        if (count === groups.length) geometry.addGroup(0, 0);
        groups[count].start = runs[row + RunField.FIRST_INDEX];
        groups[count].count = runs[row + RunField.INDEX_COUNT];
        groups[count].materialIndex = material + pass;
      }
    }
    // Spare groups are kept for later. Three skips one that has no material.
    for (; count < groups.length; count++) {
      groups[count].count = 0;
      groups[count].materialIndex = materials.length;
    }
  }

  /** @param {number} bank @param {number} blend @returns {number} The index of the first pass's material. */
  #material(bank, blend) {
    const key = bank * BLEND_PASSES.length + blend;
    if (this.#materialOf[key] === undefined) {
      const materials = this.#mesh.material;
      const pages = this.#figure.textures.slice(bank * UNITS, (bank + 1) * UNITS);
      this.#materialOf[key] = materials.length;
      for (const factors of BLEND_PASSES[blend]) materials.push(rigMaterial(pages, factors, this.#opacity));
    }
    return this.#materialOf[key];
  }

  #bound() {
    const box = this.#figure.measure();
    const { min, max } = this.#box;
    min.x = box[0];
    min.y = box[1];
    max.x = box[2];
    max.y = box[3];
    min.z = max.z = 0;
    const x = Math.max(-box[0], box[2]);
    const y = Math.max(-box[1], box[3]);
    this.#sphere.radius = Math.sqrt(x * x + y * y);
  }
}
