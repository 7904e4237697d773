// The Three.js material of a rig: unlit, with two-colour tint, fog and clipping planes.
import * as THREE from "three";
import { pageSampler, tinted } from "./shared.js";

/** Pages that one material samples: as many as every WebGL 2 device allows. */
export const UNITS = 16;

/** By WebGL's number for a blend factor, Three's. @type {Record<number, THREE.BlendingDstFactor>} */
const FACTORS = {
  0: THREE.ZeroFactor,
  1: THREE.OneFactor,
  769: THREE.OneMinusSrcColorFactor,
  771: THREE.OneMinusSrcAlphaFactor,
  773: THREE.OneMinusDstAlphaFactor,
  774: THREE.DstColorFactor,
};

const VARYINGS = `
#include <common>
varying vec2 vUv;
varying vec4 vLight;
varying vec4 vDark;
varying float vUnit;`;

const VERTEX = `${VARYINGS}
#include <fog_pars_vertex>
#include <logdepthbuf_pars_vertex>
#include <clipping_planes_pars_vertex>
uniform float opacity;
attribute vec4 light;
attribute vec4 dark;
attribute float unit;
void main() {
  vUv = uv;
  vLight = light * opacity;
  vDark = dark * opacity;
  vUnit = unit;
  #include <begin_vertex>
  #include <project_vertex>
  #include <logdepthbuf_vertex>
  #include <clipping_planes_vertex>
  #include <fog_vertex>
}`;

/**
 * Tints apply to sRGB values, as in the editor. Colour spaces and fog then need straight alpha.
 * @param {number} pages
 */
const fragment = (pages) => `${VARYINGS}
#include <fog_pars_fragment>
#include <logdepthbuf_pars_fragment>
#include <clipping_planes_pars_fragment>
${pageSampler(pages)}
// A premultiplied texel may glow with no alpha at all, and must survive the division.
const float LEAST_ALPHA = 1.0 / 255.0;
void main() {
  #include <clipping_planes_fragment>
  #include <logdepthbuf_fragment>
  vec4 texel = samplePage(vUv);
  vec4 color = ${tinted("texel")};
  float alpha = max(color.a, LEAST_ALPHA);
  gl_FragColor = sRGBTransferEOTF(vec4(max(color.rgb, 0.0) / alpha, color.a));
  #include <colorspace_fragment>
  #include <fog_fragment>
  gl_FragColor.rgb *= alpha;
}`;

/**
 * @param {THREE.Texture[]} pages At most `UNITS`.
 * @param {number[]} factors One of `BLEND_PASSES`.
 * @param {{value: number}} opacity
 */
export function rigMaterial(pages, factors, opacity) {
  const [blendSrc, blendDst, blendSrcAlpha, blendDstAlpha] = factors.map((factor) => FACTORS[factor]);
  return new THREE.ShaderMaterial({
    name: "bonesmith",
    uniforms: { ...THREE.UniformsUtils.clone(THREE.UniformsLib.fog), uPages: { value: pages }, opacity },
    vertexShader: VERTEX,
    fragmentShader: fragment(pages.length),
    blending: THREE.CustomBlending,
    blendSrc,
    blendDst,
    blendSrcAlpha,
    blendDstAlpha,
    transparent: true,
    // Slots lie in one plane, so their order must decide, and a mirrored one shows its back.
    depthWrite: false,
    side: THREE.DoubleSide,
    forceSinglePass: true,
    toneMapped: false,
    fog: true,
    clipping: true,
  });
}
