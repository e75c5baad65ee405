import type { OtherFile } from '../../shared/api/files.ts';

/** By how the checkpoint's name begins. */
const OFFSET_MEANINGS: Record<string, (offset: string) => string> = {
  recovery: (offset) => `is flushed below offset ${offset}; after a crash, the rest is checked`,
  replication: (offset) => `has its high watermark at ${offset}`,
  'log-start': (offset) => `begins at offset ${offset}`,
  cleaner: (offset) => `is compacted below offset ${offset}`,
};

const KEY_MEANINGS = new Map([
  ['topic_id', "The topic's id, which tells it from an earlier topic of the same name"],
  ['cluster.id', 'The cluster that this directory belongs to'],
  ['node.id', 'The KRaft node that owns this directory'],
  ['broker.id', 'The broker that owns this directory'],
  ['directory.id', "This directory's id, by which the controller places replicas"],
  ['brokerEpoch', "The broker's registration epoch when it stopped"],
  ['clusterId', 'The cluster; often left empty'],
  ['leaderId', 'The controller that this node last knew to lead; -1 is none'],
  ['leaderEpoch', "That leader's term"],
  ['votedId', 'Whom this node voted for in that term; -1 is nobody'],
  ['votedDirectoryId', "That candidate's directory"],
  ['appliedOffset', 'Not used'],
  ['currentVoters', 'The controllers that may vote'],
  ['voterId', 'A controller that may vote'],
  ['data_version', "The file's format"],
  ['version', "The file's format"],
]);

/** What a line of one of Kafka's text files says. `index` counts from 0. */
export function meaningOf({ kind, name }: OtherFile, line: string, index: number): string | null {
  if (kind === 'offset-checkpoint' || kind === 'leader-epoch-checkpoint') {
    if (index < 2) return index === 0 ? "The file's format" : 'How many entries follow';
    const [, epoch, startOffset] = /^(\d+) (\d+)$/.exec(line) ?? [];
    if (kind === 'leader-epoch-checkpoint') {
      return epoch ? `Leader epoch ${epoch} begins at offset ${startOffset}` : null;
    }
    const [, topic, partition, offset] = /^(\S+) (\d+) (-?\d+)$/.exec(line) ?? [];
    const meaning = Object.entries(OFFSET_MEANINGS).find(([start]) => name.startsWith(start))?.[1];
    return offset && meaning ? `${topic}-${partition} ${meaning(offset)}` : null;
  }
  if (kind === 'other') return null;
  if (line.startsWith('#')) return 'A comment';
  const [, key = '', value] = /^[\s{"]*([\w.]+)"?\s*[=:]\s*(.*)/.exec(line) ?? [];
  if (kind === 'meta-properties' && key === 'version') {
    return value === '0'
      ? 'Format 0: written under ZooKeeper'
      : value === '1'
        ? 'Format 1: written under KRaft'
        : null;
  }
  return KEY_MEANINGS.get(key) ?? null;
}
