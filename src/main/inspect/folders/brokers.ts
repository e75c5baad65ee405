/** Works out which log directories make one broker. */
import { parse } from 'dot-properties';
import type { FoundLogDirectory } from './discover.ts';
import { parseIfSound } from '../whole-file.ts';

/** Kafka's has under 200 bytes. */
const MAX_PROPERTIES_BYTES = 64 * 1024;

interface Identity {
  nodeId: number | null;
  clusterId: string | null;
  directoryId: string | null;
}

export interface FoundBroker {
  /** Its node id or, where that is missing or taken, a number above every node id. */
  id: number;
  nodeId: number | null;
  clusterId: string | null;
  directories: FoundLogDirectory[];
}

/**
 * Directories with one node id are one broker, unless they hold the same partition or have the same
 * directory id. No broker could start on those, so they are copies, and each stands alone.
 */
export function groupByBroker(directories: readonly FoundLogDirectory[]): FoundBroker[] {
  const byNode = new Map<string, { broker: FoundBroker; claims: Set<string> }[]>();
  const brokers: FoundBroker[] = [];
  for (const directory of directories) {
    const { nodeId, clusterId, directoryId } = readIdentity(directory);
    const claims = directory.partitions
      .filter(({ fate }) => fate === null)
      .map(({ topic, partition }) => `${topic}-${partition}`)
      .concat(directoryId === null ? [] : `/${directoryId}`);
    const key = nodeId === null ? directory.path : `${nodeId} ${clusterId}`;
    const namesakes = byNode.get(key) ?? [];
    byNode.set(key, namesakes);
    let home = namesakes.find((other) => !claims.some((claim) => other.claims.has(claim)));
    if (!home) {
      home = { broker: { id: 0, nodeId, clusterId, directories: [] }, claims: new Set() };
      namesakes.push(home);
      brokers.push(home.broker);
    }
    home.broker.directories.push(directory);
    for (const claim of claims) home.claims.add(claim);
  }

  const rank = ({ nodeId }: FoundBroker): number => nodeId ?? Number.MAX_SAFE_INTEGER;
  brokers.sort((a, b) => rank(a) - rank(b));
  let spare = brokers.findLast(({ nodeId }) => nodeId !== null)?.nodeId ?? -1;
  return brokers.map((broker, place) => {
    const { nodeId } = broker;
    return { ...broker, id: nodeId === null || nodeId === brokers[place - 1]?.nodeId ? ++spare : nodeId };
  });
}

function readIdentity({ files }: FoundLogDirectory): Identity {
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
    nodeId: /^\d{1,10}$/.test(id) ? Number(id) : null,
    clusterId: text('cluster.id'),
    directoryId: text('directory.id'),
  };
}
