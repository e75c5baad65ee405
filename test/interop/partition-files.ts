import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CODECS, type TopicPartition } from './clients/records.ts';

/** The folder of a partition's replica on the lowest broker id. */
export function partitionFolder(
  brokers: readonly { logDir: string }[],
  { topic, partition }: TopicPartition,
) {
  const folder = brokers.map(({ logDir }) => join(logDir, `${topic}-${partition}`)).find(existsSync);
  if (!folder) throw new Error(`No broker has a folder for ${topic}-${partition}`);
  return folder;
}

export function filesEndingIn(folder: string, extension: string) {
  return readdirSync(folder)
    .filter((name) => name.endsWith(extension))
    .toSorted()
    .map((name) => join(folder, name));
}

/** All of a replica's segments, end to end. */
export function storedLog(folder: string) {
  return Buffer.concat(filesEndingIn(folder, '.log').map((file) => readFileSync(file)));
}

/** Reads the headers by hand, so that the code under test is not its own witness. */
export function storedBatches(folder: string) {
  const log = storedLog(folder);
  const batches = [];
  for (let position = 0; position < log.length; position += 12 + log.readUInt32BE(position + 8)) {
    batches.push({
      endOffset: Number(log.readBigInt64BE(position)) + log.readInt32BE(position + 23) + 1,
      leaderEpoch: log.readInt32BE(position + 12),
      codec: CODECS[log.readInt16BE(position + 21) & 0b111],
      producerId: log.readBigInt64BE(position + 43),
    });
  }
  return batches;
}
