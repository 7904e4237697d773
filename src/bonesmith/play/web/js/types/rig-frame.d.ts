import type { Box } from "./model/model.js";
import type { Pose } from "./pose/pose.js";
export type BoneTransform = {
    a: number;
    b: number;
    c: number;
    d: number;
    x: number;
    y: number;
    rotation: number;
    scaleX: number;
    scaleY: number;
};
export type DrawnSlot = {
    slot: string;
    attachment: string;
    region: string;
    color: number[];
    vertices: number[];
};
export type Frame = {
    time: number;
    bones: Record<string, number[]>;
    slots: DrawnSlot[];
};
/** @param {Pose} pose @param {number} bone @returns {BoneTransform} */
export declare function transformOf(pose: Pose, bone: number): BoneTransform;
/** @param {Pose} pose @param {number} time @returns {Frame} */
export declare function frameOf(pose: Pose, time: number): Frame;
/** Round the regions and meshes that are not wholly transparent, before clipping. @param {Pose} pose @returns {Box} */
export declare function boundsOf({ model, pictures, attachments, values, vertices }: Pose): Box;
