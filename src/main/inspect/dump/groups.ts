import type { Found } from '../folders/discover.ts';
import { readFolderGroups } from '../folders/groups.ts';
import { type PlainItem, remark } from './items.ts';

const ALL = { start: 0, limit: Infinity };

/** Where the coordinators' logs leave each group and transactional id. With a topic, only those that use it. */
export function* dumpGroups(found: Found, topic?: string): Generator<PlainItem> {
  const folder = readFolderGroups(found);
  for (const summary of folder['groups.list']({ ...ALL, topic, byLag: false }).groups) {
    const { id: group, protocol, protocolType, state, generation, assignor, memberCount } = summary;
    yield {
      type: 'group',
      fields: { group, protocol, protocolType, state, generation, assignor, memberCount },
    };
    for (const { isAwaited: _, ...member } of folder['groups.members']({ ...ALL, group })) {
      yield { type: 'member', fields: { group, ...member } };
    }
    for (const offset of folder.committedOffsets(group)) {
      if (offset.topic === (topic ?? offset.topic)) {
        yield { type: 'committedOffset', fields: { group, ...offset } };
      }
    }
  }
  for (const { id, ...transaction } of folder.transactionalIds()) {
    if (topic !== undefined && !transaction.partitions.some((partition) => partition.topic === topic)) {
      continue;
    }
    yield { type: 'transactionalId', fields: { transactionalId: id, ...transaction } };
  }
  for (const { path, offset } of folder.losses()) {
    yield remark(
      'problem',
      path,
      `Records of ${path} at or after offset ${offset} are unreadable, so what it says may be out of date.`,
    );
  }
}
