/** Batches that are wrong behind a right checksum, and often behind right compression too. */
import { assembleBatch, buildBatch, type BuildOptions } from '../../src/main/format/build-batch.ts';
import { compress } from '../../src/main/format/compression/index.ts';
import { computeLegacyChecksum, LegacyField } from '../../src/main/format/legacy-message.ts';
import {
  BATCH_HEADER_BYTES,
  BATCH_PREFIX_BYTES,
  BatchField,
  COMPRESSIONS,
  sealBatch,
  toBatch,
} from '../../src/main/format/record-batch.ts';
import { openRecords } from '../../src/main/format/records.ts';
import { legacyAt } from '../inspect/stored-logs.ts';
import type { Random } from '../simulation/random.ts';
import { edgeInteger, mutateBytes } from './mutate.ts';

export function soundBatch(random: Random, options: BuildOptions = {}) {
  const payload = () => random.pick([null, Buffer.alloc(0), Buffer.from('{"n":1}'), Buffer.alloc(300, 'ab')]);
  const records = Array.from({ length: random.between(1, 4) }, () => ({
    timestamp: 1_700_000_000_000n + BigInt(random.between(0, 999)),
    key: payload(),
    value: payload(),
    headers: random.chance(0.3) ? [{ key: 'h', value: payload() }] : [],
  }));
  return buildBatch(records, { compression: random.pick(COMPRESSIONS)!, ...options }).bytes;
}

const WIDE_FIELDS = ['baseOffset', 'baseTimestamp', 'maxTimestamp', 'producerId'] as const;
const NARROW_FIELDS = ['partitionLeaderEpoch', 'lastOffsetDelta', 'baseSequence', 'recordCount'] as const;

export function mutateBatch(random: Random, sound: Buffer) {
  const header = Buffer.from(sound.subarray(0, BATCH_HEADER_BYTES));
  const body = sound.subarray(BATCH_HEADER_BYTES);
  const sealed = (records: Buffer) => sealBatch(Buffer.concat([header, records])).bytes;
  const edge = edgeInteger(random);
  switch (random.between(0, 7)) {
    case 0:
      return mutateBytes(random, sound);
    case 1:
      return sealed(mutateBytes(random, body));
    case 2:
      header.writeBigInt64BE(BigInt.asIntN(64, edge), BatchField[random.pick(WIDE_FIELDS)]);
      return sealed(body);
    case 3:
      header.writeInt32BE(Number(BigInt.asIntN(32, edge)), BatchField[random.pick(NARROW_FIELDS)]);
      return sealed(body);
    case 4:
      header[BatchField.attributes + 1]! ^= 1 << random.between(0, 7);
      return sealed(body);
    default: {
      const plain = openRecords(toBatch(sound)).bytes;
      return assembleBatch(header, mutateBytes(random, plain), random.pick(COMPRESSIONS)!).bytes;
    }
  }
}

/** In message format 0 or 1: one message, or a wrapper in any codec. */
export function mutatedLegacy(random: Random, offset: number) {
  const magic = random.pick([0, 1] as const);
  const sometimes = (bytes: Buffer) => (random.chance(0.4) ? mutateBytes(random, bytes) : bytes);
  const message = (at: number) => sealLegacy(sometimes(legacyAt(magic, at)));
  if (random.chance(0.3)) return message(offset);
  const codec = random.between(1, 4);
  const first = magic === 0 ? offset : 0;
  const value = sometimes(
    compress(COMPRESSIONS[codec]!, Buffer.concat([message(first), message(first + 1)])),
  );
  const head = legacyAt(magic, offset + 1).subarray(0, magic === 0 ? 26 : 34);
  head[LegacyField.attributes] = codec;
  head.writeInt32BE(value.length, head.length - 4);
  return sealLegacy(Buffer.concat([head, value]));
}

function sealLegacy(bytes: Buffer) {
  if (bytes.length <= LegacyField.magic) return bytes;
  bytes.writeInt32BE(bytes.length - BATCH_PREFIX_BYTES, LegacyField.size);
  bytes.writeUInt32BE(computeLegacyChecksum(bytes), LegacyField.crc);
  return bytes;
}
