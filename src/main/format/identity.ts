/** Kafka's ids, and the two text files that tie a folder to one. */
import { parse } from 'dot-properties';

export const META_PROPERTIES = 'meta.properties';
export const PARTITION_METADATA = 'partition.metadata';

/** Sixteen random bytes in base64url. Like Kafka's, it never starts with "-", which reads as a flag. */
export function randomUuid(random: () => number): string {
  for (;;) {
    const id = Buffer.from(Array.from({ length: 16 }, () => Math.floor(random() * 256))).toString(
      'base64url',
    );
    if (!id.startsWith('-')) return id;
  }
}

export function formatPartitionMetadata(topicId: string): string {
  return `version: 0\ntopic_id: ${topicId}`;
}

/** The topic id, or null when the text holds none. */
export function parsePartitionMetadata(text: string): string | null {
  return /^version: 0\r?\ntopic_id: ([\w-]{22})\s*$/.exec(text)?.[1] ?? null;
}

export interface NodeIdentity {
  clusterId: string;
  nodeId: number;
}

export function formatMetaProperties({ clusterId, nodeId }: NodeIdentity, directoryId: string): string {
  return `cluster.id=${clusterId}\ndirectory.id=${directoryId}\nnode.id=${nodeId}\nversion=1\n`;
}

/** Null when the text names no cluster or no node. */
export function parseMetaProperties(text: string): NodeIdentity | null {
  const { 'cluster.id': clusterId, 'node.id': nodeId } = parse(text);
  return typeof clusterId === 'string' && typeof nodeId === 'string'
    ? { clusterId, nodeId: Number(nodeId) }
    : null;
}
