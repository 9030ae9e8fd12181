export type Bytes = Uint8Array<ArrayBuffer>;

export function fromBase64(text: string): Bytes {
  const { fromBase64: native } = Uint8Array as { fromBase64?: (text: string) => Bytes };
  if (native) return native(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export function toBase64(bytes: Uint8Array): string {
  // A multiple of 3, so that the parts need no padding.
  const PART = 3 * 4096;
  let text = "";
  for (let at = 0; at < bytes.length; at += PART) text += btoa(String.fromCharCode(...bytes.subarray(at, at + PART)));
  return text;
}

export async function transformed(bytes: Bytes, how: CompressionStream | DecompressionStream): Promise<Bytes> {
  const parts: Bytes[] = [];
  const reader = new Blob([bytes]).stream().pipeThrough<Bytes>(how).getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) parts.push(read.value);
  return joined(parts);
}

export function joined(parts: Bytes[]): Bytes {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}
