import type { Payload } from '../../shared/api/files.ts';

/** A copy of exactly these bytes: cloning a view to another thread would copy its whole buffer. */
export function toPayload(bytes: Uint8Array | null, maxBytes: number): Payload | null {
  return bytes && { bytes: new Uint8Array(bytes.subarray(0, maxBytes)), length: bytes.length };
}
