// The one WebGL program. docs/drawing.md has the formulas.

/** Pages in one draw call: what every WebGL 2 has. */
export const UNITS = 16;
/** Added to a vertex's texture unit if its slot adds light and no alpha. */
export const GLOWS = UNITS;

export const Pass = /** @type {const} */ ({
  PLAIN: 0,
  /** The source less the white in it: what a multiply slot leaves where nothing is under it. */
  STAIN: 1,
  /** Copies unit 0 to the whole viewport, with alpha raised to the brightest channel. */
  RAISE_ALPHA: 2,
});

const HEAD = "#version 300 es\nprecision highp float;precision highp int;uniform int pass;";

// The fourth byte of `aDark` is the texture unit, perhaps plus GLOWS.
const VERTEX = `${HEAD}uniform vec4 frame;
layout(location=0) in vec2 aPosition;layout(location=1) in vec2 aUv;
layout(location=2) in vec4 aLight;layout(location=3) in vec4 aDark;
out vec2 uv;out vec4 light,dark;
void main(){
  uv=aUv;light=aLight;dark=aDark;
  vec2 cover=vec2(gl_VertexID&1,gl_VertexID>>1)*4.-1.;
  gl_Position=vec4(pass==${Pass.RAISE_ALPHA}?cover:aPosition*frame.xy+frame.zw,0,1);
}`;

/**
 * A sampler's index must be a constant, so a unit is found by halving.
 * @param {number} first @param {number} count @returns {string}
 */
function sample(first, count) {
  if (count === 1) return `t=textureLod(pages[${first}],uv,0.);`;
  const half = count / 2;
  return `if(unit<${first + half}){${sample(first, half)}}else{${sample(first + half, half)}}`;
}

const FRAGMENT = `${HEAD}uniform sampler2D pages[${UNITS}];
in vec2 uv;in vec4 light,dark;out vec4 s;
void main(){
  if(pass==${Pass.RAISE_ALPHA}){
    s=texelFetch(pages[0],ivec2(gl_FragCoord.xy),0);
    s.a=max(max(s.r,s.g),max(s.b,s.a));
    return;
  }
  int code=int(dark.a*255.+.5),unit=code&${UNITS - 1};
  vec4 t;${sample(0, UNITS)}
  s=t*light+vec4(max(t.a-t.rgb,0.)*dark.rgb,0);
  if(code>=${GLOWS})s.a=0.;
  if(pass==${Pass.STAIN})s-=min(min(s.r,s.g),s.b);
}`;

/** Compiles the program and puts it in use. @param {WebGL2RenderingContext} gl */
export function useProgram(gl) {
  const program = gl.createProgram();
  for (const source of [VERTEX, FRAGMENT]) {
    const shader = gl.createShader(source === VERTEX ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    // Null if the context has just been lost.
    if (!shader) return program;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
    throw new Error(`WebGL refused the player's shader: ${gl.getProgramInfoLog(program)}`);
  }
  gl.useProgram(program);
  gl.uniform1iv(gl.getUniformLocation(program, "pages"), [...Array(UNITS).keys()]);
  return program;
}
