/** Harms the files of a real data folder, each by its own structure. */
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { crc32c } from '../../src/main/format/checksums.ts';
import type { Random } from '../simulation/random.ts';
import { splitBatches } from '../support/batches.ts';
import { mutateBatch, mutatedLegacy } from './batches.ts';
import { mutateBytes, mutateJson, mutateText } from './mutate.ts';

/** It has every codec, transactions, groups, a compacted topic and a broker that crashed. */
export const DATA_FOLDER = fileURLToPath(new URL('../fixtures/format-1/data', import.meta.url));

export const FILE_KINDS = {
  segments: /\.log$/,
  indexes: /(index|\.snapshot)$/,
  checkpoints: /(checkpoint|\.metadata|\.properties|\.json|cleanshutdown)$/,
};

const TEXT_WORDS = ['\n', '\r\n', ' ', '=', ':', '\\', '\\u12', '#', '-', '0'];

/** Returns a function that harms one of the copy's files, after putting the last one right. */
export function copyToHarm(random: Random, from: string, to: string, kind: RegExp) {
  cpSync(from, to, { recursive: true });
  const names = readdirSync(from, { recursive: true, encoding: 'utf8' })
    .filter((name) => kind.test(name))
    .sort();
  let last: string | undefined;
  return () => {
    if (last) cpSync(join(from, last), join(to, last));
    const name = (last = random.pick(names)!);
    const bytes = mutateFile(random, name, readFileSync(join(from, name)));
    writeFileSync(join(to, name), bytes);
    return { name, bytes };
  };
}

function mutateFile(random: Random, name: string, bytes: Buffer) {
  // A topic's name in the controller's log is a path, so that log's checksums are left to give the harm away.
  if (random.chance(0.1) || /^controller.*\.log$/.test(name)) return mutateBytes(random, bytes);
  if (name.endsWith('.log')) return mutateSegment(random, bytes);
  if (name.endsWith('.json')) return Buffer.from(mutateJson(random, String(bytes)));
  if (name.endsWith('.snapshot')) {
    const snapshot = mutateBytes(random, bytes, 2);
    if (snapshot.length >= 6) snapshot.writeUInt32BE(crc32c(snapshot.subarray(6)), 2);
    return snapshot;
  }
  if (name.endsWith('txnindex')) return mutateBytes(random, bytes, 2);
  if (name.endsWith('index')) return mutateBytes(random, Buffer.concat([bytes, someEntries(random)]), 4);
  return Buffer.from(mutateText(random, String(bytes), TEXT_WORDS));
}

/** The fixture's segments are too small for their indexes to have many. */
function someEntries(random: Random) {
  const entries = Buffer.alloc(random.pick([0, 8, 12, 24]));
  for (let at = 0; at < entries.length; at += 4) entries.writeInt32BE(random.delayMs(400), at);
  return entries;
}

function mutateSegment(random: Random, segment: Buffer) {
  const batches = splitBatches(segment);
  const victim = random.pick(batches);
  if (!victim) return mutatedLegacy(random, 0);
  const harmed = random.chance(0.2)
    ? mutatedLegacy(random, Number(victim.header.baseOffset))
    : mutateBatch(random, victim.bytes);
  return Buffer.concat(batches.map((batch) => (batch === victim ? harmed : batch.bytes)));
}
