import type { Marker } from '../format/control-batch.ts';
import type { OffsetCommitKey } from '../protocol/generated/offset-commit-key.ts';
import type { OffsetCommitValue } from '../protocol/generated/offset-commit-value.ts';

export interface CommittedOffset extends OffsetCommitKey, OffsetCommitValue {
  /** Where its record lies. The later record wins, as it does in compaction. */
  recordOffset: bigint;
}

/** Offsets by group, then by partition. */
class OffsetTable {
  readonly groups = new Map<string, Map<string, CommittedOffset>>();

  get(key: OffsetCommitKey): CommittedOffset | undefined {
    return this.groups.get(key.group)?.get(nameOf(key));
  }

  put(offset: CommittedOffset): void {
    const offsets = this.groups.get(offset.group) ?? new Map<string, CommittedOffset>();
    this.groups.set(offset.group, offsets.set(nameOf(offset), offset));
  }

  delete(key: OffsetCommitKey): void {
    const offsets = this.groups.get(key.group);
    offsets?.delete(nameOf(key));
    if (offsets?.size === 0) this.groups.delete(key.group);
  }

  of(group: string): CommittedOffset[] {
    return [...(this.groups.get(group)?.values() ?? [])];
  }
}

/** Committed offsets, and those that wait for a transaction's marker. */
export class OffsetStore {
  private readonly committed = new OffsetTable();
  private readonly pendingByProducer = new Map<bigint, OffsetTable>();

  get(key: OffsetCommitKey): CommittedOffset | undefined {
    return this.committed.get(key);
  }

  of(group: string): CommittedOffset[] {
    return this.committed.of(group);
  }

  pendingOf(group: string): CommittedOffset[] {
    return [...this.pendingByProducer.values()].flatMap((pending) => pending.of(group));
  }

  isPending(key: OffsetCommitKey): boolean {
    for (const pending of this.pendingByProducer.values()) if (pending.get(key)) return true;
    return false;
  }

  groupIds(): string[] {
    return [this.committed, ...this.pendingByProducer.values()].flatMap(({ groups }) => [...groups.keys()]);
  }

  put(offset: CommittedOffset, producerId: bigint | null): void {
    if (producerId === null) return this.committed.put(offset);
    const pending = this.pendingByProducer.get(producerId) ?? new OffsetTable();
    this.pendingByProducer.set(producerId, pending);
    pending.put(offset);
  }

  /** A pending one goes too: compaction would drop it for the tombstone anyway. */
  delete(key: OffsetCommitKey): void {
    this.committed.delete(key);
    for (const pending of this.pendingByProducer.values()) pending.delete(key);
  }

  endTransaction({ producerId, commit }: Marker): void {
    const pending = this.pendingByProducer.get(producerId);
    this.pendingByProducer.delete(producerId);
    if (!pending || !commit) return;
    for (const offset of [...pending.groups.keys()].flatMap((group) => pending.of(group))) {
      if (offset.recordOffset > (this.get(offset)?.recordOffset ?? -1n)) this.committed.put(offset);
    }
  }
}

function nameOf({ topic, partition }: OffsetCommitKey): string {
  return `${partition} ${topic}`;
}
