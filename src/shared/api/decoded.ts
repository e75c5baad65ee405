/** How the records of one of Kafka's internal logs are laid out. */
export const DECODERS = [
  'offsets',
  'transaction-log',
  'cluster-metadata',
  'share-group-state',
  'remote-log-metadata',
] as const;

export type Decoder = (typeof DECODERS)[number];

/** `int` is a big-endian integer of 1, 2, 4 or 8 bytes. */
export const PAYLOAD_FORMATS = ['text', 'hex', 'base64', 'int'] as const;

export type PayloadFormat = (typeof PAYLOAD_FORMATS)[number];

/** Stands where a secret was. */
export const HIDDEN = '[hidden]';

export type DecodedValue =
  null | boolean | number | bigint | string | Uint8Array | DecodedValue[] | DecodedFields;

/** Under Kafka's names, in stored order. Fields that the bytes do not hold are left out. */
export interface DecodedFields {
  [name: string]: DecodedValue;
}

export interface DecodedRecord {
  /** Such as `OffsetCommit`, `Topic` or `LeaderChange`. Null if the type is unknown. */
  name: string | null;
  /** Kafka's number for the type; null if the bytes give none. */
  typeId: number | null;
  /** Of the value. */
  version: number | null;
  /** Null where the key has no fields, or they could not be read. */
  key: DecodedFields | null;
  /** Null for a tombstone, and for an opaque value. */
  value: DecodedFields | null;
  /** Why the record is opaque, as a clause; null if all of it was read. */
  problem: string | null;
  /** The value's bytes hold a secret, or may. Show them only to one who asked for secrets. */
  hasSecret: boolean;
}
