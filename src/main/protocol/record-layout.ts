/** Reads any record of Kafka's internal logs for display. Code that acts on a record uses its typed codec. */
import type { Reader } from './reader.ts';
import { struct } from './struct.ts';
import { includesVersion } from './version-range.ts';
import type { ValueCodec, WireType } from './wire-types.ts';

type Fields = Record<string, unknown>;

export interface RecordLayout {
  readonly name: string;
  readonly versions: string;
  readonly flexible: string;
  /** A function, so that only the records that are met are ever built. */
  readonly type: () => WireType<Fields>;
}

/** By type number. */
export type RecordLayouts = Readonly<Record<number, RecordLayout>>;

export const fields = struct<Fields>;

const codecs = new Map<RecordLayout, ValueCodec<Fields | null>[]>();

/** The fields that the bytes hold, in stored order. Throws `MalformedMessage`, also for an unknown version. */
export function readLayout(layout: RecordLayout, version: number, reader: Reader): Fields {
  const byVersion = codecs.get(layout) ?? [];
  let codec = byVersion[version];
  if (!codec) {
    if (!includesVersion(layout.versions, version)) {
      throw reader.malformed(`version ${version} of ${layout.name} is unknown`);
    }
    const flexible = includesVersion(layout.flexible, version);
    codec = layout.type().codec({ version, flexible, nullable: false, tagged: false, storedOnly: true });
    byVersion[version] = codec;
    codecs.set(layout, byVersion);
  }
  return codec.read(reader) ?? {};
}
