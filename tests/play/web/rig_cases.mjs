// rig_cases.mjs FOLDER: tries the Rig's interface on the models in FOLDER, and prints how each case went.
import assert from "node:assert/strict";
import fs from "node:fs";
import { parseModel } from "../../../src/bonesmith/play/web/js/model/model.js";
import { Rig } from "../../../src/bonesmith/play/web/js/rig.js";

const cases = {};
function test(name, body) {
  try {
    body();
    cases[name] = "passed";
  } catch (error) {
    cases[name] = error.stack.slice(0, 2000);
  }
}

function make(name, animation, edit = () => {}) {
  const json = JSON.parse(fs.readFileSync(`${process.argv[2]}/${name}/skeleton.model.json`, "utf8"));
  edit(json);
  const rig = new Rig({ model: parseModel(json) });
  if (animation) rig.play(animation);
  return rig;
}

function run(rig, frames) {
  for (let frame = 0; frame < frames; frame++) rig.advance(1 / 60);
  return rig.liveFrame();
}

const near = (a, b, tolerance = 1e-6) => assert.ok(Math.abs(a - b) <= tolerance, `${a} is not ${b}`);
const shown = (rig, slot) => rig.liveFrame().slots.find((each) => each.slot === slot)?.attachment;

test("is posed at once, and its bounds touch its vertices", () => {
  const rig = make("boy", "run");
  assert.deepEqual(rig.liveFrame(), rig.posedFrame("run", 0));
  const ys = rig.liveFrame().slots.flatMap(({ vertices }) => vertices.filter((_, i) => i % 2));
  near(rig.bounds().y, Math.min(...ys));
  near(rig.bounds().y + rig.bounds().height, Math.max(...ys));
  assert.deepEqual(make("goblins", null, (json) => json.skins[0].attachments.splice(0)).bounds(), {
    x: 0,
    y: 0,
    width: 0,
    height: 0,
  });
});

test("loops unless the model or the caller says not to", () => {
  const once = (json) => Object.assign(json.animations[0], { loop: false });
  const [looping, declared, told] = [
    make("goblins"),
    make("goblins", "walk", once),
    make("goblins", null, once),
  ];
  looping.play("walk");
  told.play("walk", { loop: true });
  for (const rig of [looping, declared, told]) rig.advance(1.25);
  assert.deepEqual([looping.time, declared.time, told.time], [0.25, 1, 0.25]);
});

test("pauses, holds and scales time", () => {
  const rig = make("boy", "walk");
  rig.timeScale = 0.5;
  rig.advance(0.5);
  rig.pause();
  rig.advance(0.5);
  assert.deepEqual([rig.time, rig.paused], [0.25, true]);
  rig.resume();
  rig.hold("jump", 0.5);
  assert.deepEqual(run(rig, 5), rig.posedFrame("jump", 0.5));
  rig.play("run");
  rig.advance(0.5);
  assert.deepEqual([rig.animation, rig.time, rig.paused], ["run", 0.25, false]);
});

test("stops every track, back to setup", () => {
  const rig = make("boy", "run");
  rig.play("aim", { track: 1e9 });
  run(rig, 5);
  rig.stop({ mix: 0.1 });
  assert.deepEqual(run(rig, 20), make("boy").liveFrame());
  assert.equal(rig.animation, null);
});

test("seeks silently, ending fades, at a bounded cost", () => {
  const rig = make("boy", "run");
  const fired = [];
  rig.on("event", ({ name, time }) => fired.push([name, time]));
  rig.on("complete", () => fired.push("complete"));
  rig.play("walk", { mix: 5 });
  rig.seek(2.75);
  rig.advance(0);
  assert.deepEqual(fired, []);
  assert.deepEqual(rig.liveFrame(), rig.posedFrame("walk", 0.75));
  rig.advance(0.3);
  assert.deepEqual(fired, ["complete", ["footstep", 0]]);
  const springy = make("circus", "swing");
  springy.seek(1e300);
  springy.advance(1e12);
  assert.ok(Number.isFinite(springy.bounds().width));
});

test("looking and dressing between steps disturb nothing", () => {
  const [quiet, busy] = [make("circus", "swing"), make("circus", "swing")];
  for (const rig of [quiet, busy]) rig.play("wing-flap", { mix: 1, alpha: 0.8 });
  for (let frame = 0; frame < 20; frame++) {
    busy.posedFrame("wind-idle", 0.1);
    busy.setSkin(null);
    assert.deepEqual(run(busy, 1), run(quiet, 1));
  }
});

test("a bad step counts as none", () => {
  const [rig, control] = [make("circus", "swing"), make("circus", "swing")];
  for (const dt of [NaN, -1, Infinity, undefined, "soon"]) {
    rig.advance(dt);
    control.advance(0);
    assert.deepEqual(run(rig, 3), run(control, 3));
  }
});

test("bad arguments throw, naming the choices, and change nothing", () => {
  const [rig, control] = [make("boy", "run"), make("boy", "run")];
  for (const [call, message] of [
    [() => rig.play("wlak"), /no animation named "wlak".*"walk"/],
    [() => rig.play("constructor"), /no animation/],
    [() => rig.queue(undefined), /no animation/],
    [() => rig.setSkin(["default", "red"]), /no skin named "red".*"default"/],
    [() => rig.bone("tail"), /no bone named "tail".*"hip"/],
    [() => rig.setAttachment("mouth", "frown"), /"frown".*"mouth-grind"/],
    [() => rig.setBone("hip", { x: 5, angle: 1 }), /"angle".*"rotation"/],
    [() => rig.setBone("hip", { x: NaN }), /x must be a finite number/],
    [() => rig.aim("nothing", null), /"aim-ik"/],
    [() => rig.play("walk", { alpha: 2 }), /alpha .* from 0 to 1/],
    [() => rig.play("walk", { track: -1 }), /track/],
    [() => rig.stop({ mix: NaN }), /mix/],
    [() => rig.hold("walk", NaN), /time/],
    [() => rig.seek(NaN), /time/],
    [() => rig.moved(NaN, 0), /dx/],
    [() => rig.environment({ wind: 3 }), /\[x, y\]/],
    [() => rig.on("end", () => {}), /"complete"/],
    [() => Object.assign(rig, { timeScale: -1 }), /timeScale/],
    [() => new Rig(Promise.resolve()), /await loadModel/],
  ])
    assert.throws(call, message);
  assert.deepEqual(run(rig, 3), run(control, 3));
});

test("any name works", () => {
  const rig = make("goblins", "__proto__", (json) => {
    for (const table of ["animations", "bones", "skins"]) json[table].at(-1).name = "__proto__";
  });
  rig.setSkin("__proto__");
  assert.equal(Object.entries(rig.liveFrame().bones).at(-1)[0], "__proto__");
  assert.equal(rig.liveFrame().bones[rig.model.bones.at(-1).name][4], rig.bone("__proto__").x);
});

test("later skins win, and a pinned attachment outlasts keys", () => {
  const rig = make("goblins", "walk");
  assert.equal(shown(rig, "head"), undefined);
  rig.setSkin(["goblin", "goblingirl"]);
  assert.equal(shown(rig, "head"), "goblingirl/head");
  const boy = make("boy", "death");
  const keyed = shown(boy, "mouth");
  boy.setAttachment("mouth", "mouth-smile");
  boy.advance(0.01);
  assert.deepEqual([keyed === "mouth-smile", shown(boy, "mouth")], [false, "mouth-smile"]);
  boy.setAttachment("mouth", null);
  assert.equal(shown(boy, "mouth"), undefined);
  boy.setAttachment("mouth");
  assert.equal(shown(boy, "mouth"), keyed);
});

test("overrides bones and constraints until they are given back", () => {
  const rig = make("boy", "walk");
  const before = rig.liveFrame();
  rig.setBone("root", { rotation: 90, x: 7 });
  near(rig.bone("root").rotation, 90, 1e-4);
  rig.setBone("root", { rotation: null });
  assert.deepEqual([Math.round(rig.bone("root").rotation), rig.bone("root").x], [0, 7]);
  rig.setBone("root", null);
  rig.setConstraint("front-leg-ik", { mix: 0 });
  assert.notDeepEqual(rig.liveFrame().bones["front-shin"], before.bones["front-shin"]);
  rig.setConstraint("front-leg-ik", null);
  rig.setConstraint("aim-head-transform", { mix: 1 });
  assert.notDeepEqual(rig.liveFrame().bones.head, before.bones.head);
  rig.setConstraint("aim-head-transform", { mix: null });
  assert.deepEqual(rig.liveFrame(), before);
});

test("an aimed target stays put while its parent moves, and the limb reaches it", () => {
  const rig = make("boy", "run");
  rig.aim("front-leg-ik", { x: 60, y: 150 });
  for (let frame = 0; frame < 10; frame++) {
    rig.advance(0.03);
    const [target, foot] = [rig.bone("front-leg-target"), rig.bone("front-foot")];
    near(Math.hypot(target.x - 60, target.y - 150), 0);
    near(Math.hypot(foot.x - 60, foot.y - 150), 0, 1);
  }
  rig.aim("front-leg-ik", null);
  assert.deepEqual(rig.liveFrame(), rig.posedFrame("run", rig.time));
});

test("springs trail a carried rig, and follow the wind", () => {
  const sumX = ({ bones }) => Object.values(bones).reduce((sum, bone) => sum + bone[4], 0);
  const [still, carried, east, west] = [0, 1, 2, 3].map(() => make("circus"));
  for (const rig of [still, carried]) run(rig, 2);
  carried.moved(20, 0);
  assert.ok(sumX(run(carried, 1)) < sumX(run(still, 1)));
  for (const rig of [east, west])
    for (const { name, spring } of rig.model.constraints)
      if (spring >= 0) rig.setConstraint(name, { wind: 20 });
  west.environment({ wind: [-1, 0] });
  assert.ok(sumX(run(west, 60)) < sumX(run(east, 60)));
});

test("listeners may play, unsubscribe, throw and dispose", () => {
  const rig = make("boy");
  const heard = [];
  rig.play("jump", { loop: false });
  const stop = rig.on("complete", (detail) => {
    heard.push(detail);
    stop();
    rig.play("walk");
  });
  run(rig, 200);
  assert.deepEqual(heard, [{ animation: "jump", track: 0, interrupted: false }]);
  const forgive = rig.on("event", () => assert.fail("a listener's own fault"));
  assert.throws(() => run(rig, 60), /own fault/);
  forgive();
  rig.on("event", () => rig.dispose());
  rig.on("event", () => heard.push("too late"));
  rig.advance(0.9);
  assert.deepEqual([rig.disposed, heard.length], [true, 1]);
  for (const method of ["advance", "play", "seek", "bounds", "setSkin", "liveFrame", "stop"])
    assert.throws(() => rig[method](), /disposed/);
  rig.dispose();
  forgive();
});

/** A sample for the oracle, made by seeking to each frame, last first. */
function sought(animation) {
  const rig = make("circus");
  rig.play(animation, { loop: false });
  const { duration } = rig.model.animations.find(({ name }) => name === animation);
  const frames = [];
  for (let frame = Math.round(duration * 60); frame >= 0; frame--) {
    rig.seek(frame / 60);
    frames.unshift(rig.liveFrame());
  }
  return { animation, skin: null, fps: 60, frames };
}

console.log(JSON.stringify({ cases, sought: sought("wing-flap") }));
