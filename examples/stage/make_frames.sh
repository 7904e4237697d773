#!/bin/sh
# Shades and poses the drawings into frames/. Run it after changing a drawing, a rig or a motion.
set -e
cd "$(dirname "$0")"

bonesmith sprite check wren --force
bonesmith sprite check wren_behind --force
bonesmith sprite check wren_hanging --force
bonesmith sprite check imp --force
bonesmith sprite check stoker --force
bonesmith sprite check bat --force
bonesmith sprite check cat --force

bonesmith sprite anim wren --mot motions/idle.mot --out-spr frames/wren_idle.spr --force
bonesmith sprite anim wren --mot motions/run.mot --out-spr frames/wren_run.spr --force
bonesmith sprite anim wren --mot motions/jump.mot --out-spr frames/wren_jump.spr --force
bonesmith sprite anim wren --mot motions/fall.mot --out-spr frames/wren_fall.spr --force
bonesmith sprite anim wren --mot motions/shoot.mot --out-spr frames/wren_shoot.spr --force
bonesmith sprite anim wren --mot motions/hurt.mot --out-spr frames/wren_hurt.spr --force
bonesmith sprite anim wren_behind --mot motions/climb.mot --out-spr frames/wren_climb.spr --force
bonesmith sprite anim wren_hanging --mot motions/ride.mot --out-spr frames/wren_ride.spr --force
bonesmith sprite anim wren --kind death --out-spr frames/wren_dead.spr --force

bonesmith sprite anim imp --mot motions/idle.mot --out-spr frames/imp_idle.spr --force
bonesmith sprite anim imp --mot motions/scurry.mot --out-spr frames/imp_run.spr --force
bonesmith sprite anim imp --kind flinch --out-spr frames/imp_hurt.spr --force
bonesmith sprite anim imp --kind tumble --out-spr frames/imp_dead.spr --force

bonesmith sprite anim stoker --mot motions/idle.mot --out-spr frames/stoker_idle.spr --force
bonesmith sprite anim stoker --kind walk --out-spr frames/stoker_run.spr --force
bonesmith sprite anim stoker --mot motions/shoot.mot --out-spr frames/stoker_shoot.spr --force
bonesmith sprite anim stoker --kind flinch --out-spr frames/stoker_hurt.spr --force
bonesmith sprite anim stoker --kind death --out-spr frames/stoker_dead.spr --force

bonesmith sprite anim bat --mot motions/flap.mot --out-spr frames/bat_idle.spr --force
bonesmith sprite anim bat --kind tumble --out-spr frames/bat_dead.spr --force

bonesmith sprite anim cat --mot motions/wait.mot --out-spr frames/cat_idle.spr --force
bonesmith sprite anim cat --mot motions/cheer.mot --out-spr frames/cat_rescued.spr --force

bonesmith sprite shade props/bell.sil --out frames/bell.spr --force
bonesmith sprite shade props/heart.sil --out frames/heart.spr --force
bonesmith sprite shade props/hydrant.sil --out frames/hydrant.spr --force
bonesmith sprite shade props/water.sil --out frames/water.spr --force
bonesmith sprite shade props/ember.sil --out frames/ember.spr --force
bonesmith sprite shade props/balloon.sil --out frames/balloon.spr --force
