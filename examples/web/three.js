// Rigs as cut-outs among solid things, with depth and fog.
import { ThreeRig } from "bonesmith/three";
import * as THREE from "three";
import { frameOf, loadExample, offerAnimations } from "./example.js";

const NIGHT = 0x232946;

const assets = await loadExample();
const renderer = new THREE.WebGLRenderer({ antialias: true });
document.querySelector("#stage").append(renderer.domElement);

const scene = new THREE.Scene();
scene.background = new THREE.Color(NIGHT);
scene.fog = new THREE.Fog(NIGHT, 5, 14);
const sun = new THREE.DirectionalLight(0xffe9c2, 2);
sun.position.set(2, 4, 3);
scene.add(sun, new THREE.HemisphereLight(0xb9bfee, NIGHT, 1.5));

function addDrum(x, top, z, radius, color) {
  const shape = new THREE.CylinderGeometry(radius, radius, 1, 64);
  const drum = new THREE.Mesh(shape, new THREE.MeshStandardMaterial({ color }));
  drum.position.set(x, top - 0.5, z);
  scene.add(drum);
}
addDrum(0, -0.25, 0, 30, 0x394174);

const rigs = [
  [0, 0, 0],
  [-2, 0.15, -2],
  [2, 0.15, -2],
  [-4.4, 0.4, -5],
  [4.4, 0.4, -5],
].map(([x, y, z]) => {
  const rig = new ThreeRig(assets, { renderer });
  const box = frameOf(assets, rig.rig);
  // A rig's units are its pixels; this one is to be two metres tall.
  const scale = 2 / Math.max(box.width, box.height);
  rig.scale.setScalar(scale);
  rig.position.set(x, y - box.y * scale, z);
  scene.add(rig);
  addDrum(x, y, z, 0.8, 0xf2d3a7);
  return rig;
});

offerAnimations(assets, (name) => {
  for (const rig of rigs) rig.play(name, { loop: true, mix: 0.25 });
});
// Out of step with each other.
for (const [index, rig] of rigs.entries()) rig.update(index * 0.23);

const camera = new THREE.PerspectiveCamera(35, 1, 0.1, 50);
function fit() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", fit);
fit();

const timer = new THREE.Timer();
timer.connect(document);
renderer.setAnimationLoop(() => {
  timer.update();
  for (const rig of rigs) rig.update(timer.getDelta());
  const angle = 0.25 * Math.sin(timer.getElapsed() / 3);
  camera.position.set(5 * Math.sin(angle), 1.6, 5 * Math.cos(angle));
  camera.lookAt(0, 0.95, 0);
  renderer.render(scene, camera);
});
