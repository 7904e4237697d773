// The commands of ./oracle. See README.md.
import fs from "node:fs";
import readline from "node:readline";
import { parseArgs } from "node:util";
import { render } from "./render.mjs";
import { bones, drawn, load, mixed, play, scripted } from "./runtime.mjs";

const text = { type: "string" };
let { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { animation: text, skin: text, fps: text, out: text, size: text, background: text, slots: text },
});
const [command, ...files] = positionals;
const print = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);

function sampled(rig, animation, fps, skin) {
  const frames = [];
  for (const skeleton of play(rig, animation, fps, skin)) {
    const slots = drawn(rig, skeleton).map(({ triangles, ...rest }) => rest);
    frames.push({ time: frames.length / fps, bones: bones(skeleton), slots });
  }
  return { animation: animation ?? null, skin: skin ?? null, fps, frames };
}

function performed(rig, script) {
  const frames = [];
  for (const [skeleton, fired] of scripted(rig, script))
    frames.push({ bones: bones(skeleton), slots: drawn(rig, skeleton).map(({ triangles, ...rest }) => rest), fired });
  return { animation: null, skin: script.skin ?? null, frames };
}

/** Folds the differences between two samples into `worst`. */
function measure(a, b, worst) {
  const where = (i, what) => `skin ${a.skin} animation ${a.animation} frame ${i} ${what}`;
  const note = (key, value, at) => {
    if (!(value <= worst[key].value)) worst[key] = { value: Number.isFinite(value) ? value : 1e30, at };
  };
  const mismatch = (at) => worst.mismatches.length < 10 && worst.mismatches.push(at);
  if (a.frames.length !== b.frames.length) return mismatch(where("count", `${a.frames.length} vs ${b.frames.length}`));
  a.frames.forEach((frame, i) => {
    const other = b.frames[i];
    worst.frames++;
    const fired = (f) => f.fired?.map((each) => `${each.track}/${each.animation}/${each.event}`).join();
    if (fired(frame) !== fired(other)) mismatch(where(i, `fires [${fired(other)}], not [${fired(frame)}]`));
    for (const [name, m] of Object.entries(frame.bones)) {
      const n = other.bones[name];
      if (n) note("bone", Math.hypot(m[4] - n[4], m[5] - n[5]), where(i, name));
      else mismatch(where(i, `bone ${name} is missing`));
    }
    const order = (f) => f.slots.map((s) => `${s.slot}/${s.attachment}/${s.region}/${s.vertices.length}`).join();
    if (order(frame) !== order(other)) {
      mismatch(where(i, "draws other attachments, or in another order"));
      return;
    }
    frame.slots.forEach((slot, k) => {
      const { vertices: v, color } = other.slots[k];
      for (let j = 0; j < v.length; j += 2)
        note("vertex", Math.hypot(slot.vertices[j] - v[j], slot.vertices[j + 1] - v[j + 1]), where(i, slot.slot));
      note("color", Math.max(...color.map((c, j) => Math.abs(c - slot.color[j]))), where(i, slot.slot));
    });
  });
}

const blank = () => ({ frames: 0, bone: { value: 0 }, vertex: { value: 0 }, color: { value: 0 }, mismatches: [] });

const commands = {
  async info(file) {
    const { version, data } = await load(file);
    const animations = Object.fromEntries(data.animations.map((a) => [a.name, a.duration]));
    print({
      version,
      bones: data.bones.length,
      slots: data.slots.length,
      skins: data.skins.map((s) => s.name),
      animations,
    });
  },
  async sample(file) {
    print(sampled(await load(file), options.animation, Number(options.fps ?? 29), options.skin));
  },
  async compare(reference, candidate) {
    const [a, b] = [await load(reference), await load(candidate)];
    const [fps, worst] = [Number(options.fps ?? 29), blank()];
    const animations = options.animation ? [options.animation] : [undefined, ...a.data.animations.map((x) => x.name)];
    const skins = options.skin ? [options.skin] : a.data.skins.map((s) => s.name);
    for (const skin of skins)
      for (const name of animations) measure(sampled(a, name, fps, skin), sampled(b, name, fps, skin), worst);
    print(worst);
  },
  async against(file, sampleFile) {
    const [theirs, worst] = [JSON.parse(fs.readFileSync(sampleFile, "utf8")), blank()];
    const [rig, { script, animation, fps, skin }] = [await load(file), theirs];
    measure(
      script ? performed(rig, script) : sampled(rig, animation ?? undefined, fps, skin ?? undefined),
      theirs,
      worst,
    );
    print(worst);
  },
  async step(file) {
    const rig = await load(file);
    const broken = [];
    for (const skin of [undefined, ...rig.data.skins.map((s) => s.name)])
      for (const animation of [undefined, ...rig.data.animations.map((a) => a.name)]) {
        const { frames } = sampled(rig, animation, Number(options.fps ?? 29), skin);
        const numbers = (f) => [Object.values(f.bones), f.slots.map((s) => [s.vertices, s.color])].flat(3);
        const frame = frames.findIndex((f) => !numbers(f).every(Number.isFinite));
        if (frame >= 0) broken.push({ skin, animation, frame });
      }
    print({ broken });
  },
  async mix(file, scriptFile) {
    const rig = await load(file);
    const frames = [];
    for (const skeleton of mixed(rig, JSON.parse(fs.readFileSync(scriptFile, "utf8"))))
      frames.push({ bones: bones(skeleton), slots: drawn(rig, skeleton).map(({ triangles, ...rest }) => rest) });
    print({ frames });
  },
  async script(file, scriptFile) {
    print({ frames: performed(await load(file), JSON.parse(fs.readFileSync(scriptFile, "utf8"))).frames });
  },
  async serve() {
    for await (const line of readline.createInterface({ input: process.stdin })) {
      const request = JSON.parse(line);
      options = request.options;
      await commands[request.command](...request.files).catch((error) => print({ error: error.message }));
    }
  },
  async speed(file) {
    const rig = await load(file);
    const { spine, version } = rig;
    const buffer = new Float32Array(1 << 16);
    const run = (count) => {
      const start = performance.now();
      const fps = count / rig.data.findAnimation(options.animation).duration;
      for (const skeleton of play(rig, options.animation, fps, options.skin, count))
        for (const slot of skeleton.slots) {
          const pose = slot.appliedPose ?? slot;
          const a = pose.attachment;
          if (a instanceof spine.MeshAttachment)
            if (version === "4.3") a.computeWorldVertices(skeleton, slot, 0, a.worldVerticesLength, buffer, 0, 2);
            else a.computeWorldVertices(slot, 0, a.worldVerticesLength, buffer, 0, 2);
          else if (a instanceof spine.RegionAttachment)
            if (version === "4.3") a.computeWorldVertices(slot, a.getOffsets(pose), buffer, 0, 2);
            else a.computeWorldVertices(version === "4.0" ? slot.bone : slot, buffer, 0, 2);
        }
      return ((performance.now() - start) * 1000) / count;
    };
    run(10000);
    print({ version, microsecondsPerPose: [1, 2, 3, 4, 5].map(() => run(5000)).sort((x, y) => x - y)[2] });
  },
  render: async (file) => print(await render(file, options)),
};

if (!commands[command] || files.length !== commands[command].length) {
  console.error("usage: oracle COMMAND FILE...; README.md lists the commands");
  process.exit(2);
}
await commands[command](...files).catch((error) => {
  console.error(`oracle: ${error.message}`);
  process.exitCode = 1;
});
