import Phaser from "phaser";
import type { Figure } from "./shared.js";
export type Texture = Phaser.Renderer.WebGL.Wrappers.WebGLTextureWrapper;
export type Context = Phaser.Renderer.WebGL.DrawingContext;
export type Matrix = Phaser.GameObjects.Components.TransformMatrix;
export declare class RigBatch extends Phaser.Renderer.WebGL.RenderNodes.BatchHandler {
    #private;
    /** The one that `renderer` has. @param {Phaser.Renderer.WebGL.WebGLRenderer} renderer */
    static of({ renderNodes }: Phaser.Renderer.WebGL.WebGLRenderer): RigBatch;
    /** Phaser calls this for the index buffer's memory. */
    _generateElementIndices(): ArrayBuffer;
    /**
     * @param {Context} context @param {Figure<Texture>} figure @param {Matrix} matrix
     * @param {Phaser.GameObjects.Container} host Its alpha fades the rig; normal slots take its blend mode.
     */
    add(context: Context, figure: Figure<Texture>, matrix: Matrix, host: Phaser.GameObjects.Container): void;
    /** Draws what has been added. Phaser calls this before it draws anything else. @param {Context} context */
    run(context: Context): void;
}
