import { parse } from 'dot-properties';
import { parseIfSound } from '../whole-file.ts';
import type { FoundFile } from './listing.ts';

/** Kafka's has under 200 bytes. */
const MAX_PROPERTIES_BYTES = 64 * 1024;

interface Identity {
  isKRaft: boolean;
  nodeId: number | null;
  clusterId: string | null;
  directoryId: string | null;
}

/** Of a log directory, by its own files. */
export function readIdentity(files: readonly FoundFile[]): Identity {
  const file = files.find(
    ({ kind, leftover, sizeBytes }) =>
      kind === 'meta-properties' && leftover === null && sizeBytes <= MAX_PROPERTIES_BYTES,
  );
  // `trim` removes the byte order mark that some Windows editors add.
  const properties = parseIfSound(file, (bytes) => parse(bytes.toString().trim())) ?? {};
  const text = (name: string): string | null => {
    const value = properties[name];
    return typeof value === 'string' ? value.trim() : null;
  };
  // ZooKeeper's brokers call it broker.id.
  const id = text('node.id') ?? text('broker.id') ?? '';
  return {
    isKRaft: text('version') === '1',
    nodeId: /^\d{1,10}$/.test(id) ? Number(id) : null,
    clusterId: text('cluster.id'),
    directoryId: text('directory.id'),
  };
}
