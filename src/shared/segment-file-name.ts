export type SegmentSuffix = 'log' | 'index' | 'timeindex' | 'txnindex' | 'snapshot';

/** Twenty digits, so that names sort as their offsets do. */
export function segmentFileName(offset: bigint, suffix: SegmentSuffix): string {
  return `${offset.toString().padStart(20, '0')}.${suffix}`;
}

/** The offset that a file with this suffix is named after, or null for any other name. */
export function parseSegmentFileName(name: string, suffix: SegmentSuffix): bigint | null {
  const digits = name.slice(0, 20);
  return /^\d{20}$/.test(digits) && name === `${digits}.${suffix}` ? BigInt(digits) : null;
}
