import { createRequire } from 'node:module';
import { FormatError } from '../format-error.ts';

export interface Codec {
  compress(plain: Buffer): Buffer;
  /** Throws `InflationError` before it allocates much more than `maxBytes`. */
  decompress(compressed: Buffer, maxBytes: number): Buffer;
}

export class InflationError extends FormatError {
  override readonly name = 'InflationError';

  constructor(maxBytes: number) {
    super(`the records decompress to more than the limit of ${maxBytes} bytes`);
  }
}

/** Defers a native library until its codec is first met, which for most clusters is never. */
export function lazyLibrary<Library>(name: string): () => Library {
  let library: Library | undefined;
  return () => (library ??= createRequire(import.meta.url)(name) as Library);
}
