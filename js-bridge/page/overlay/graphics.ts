/** What the bridge does with the overlay's WebGL context. The engine does the drawing. */

/**
 * ImGui saves and restores the GL state around each frame, for the sake of an application that
 * shares its context. Here none does, and each question waits for the GPU's process: most of a
 * frame's cost. So each is asked once.
 */
export function askOnce(gl: WebGL2RenderingContext): void {
  const ask = gl.getParameter.bind(gl);
  const answers = new Map<number, unknown>();
  gl.getParameter = (name) => {
    if (!answers.has(name)) answers.set(name, ask(name));
    return answers.get(name);
  };
  gl.canvas.addEventListener("webglcontextrestored", () => answers.clear());
}

export function isDrawnInSoftware(gl: WebGL2RenderingContext): boolean {
  const plain = String(gl.getParameter(gl.RENDERER));
  const details = plain.startsWith("WebKit") ? gl.getExtension("WEBGL_debug_renderer_info") : null;
  return /SwiftShader|llvmpipe|Software|Basic Render/i.test(
    details ? String(gl.getParameter(details.UNMASKED_RENDERER_WEBGL)) : plain,
  );
}
