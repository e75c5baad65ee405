/**
 * What has reached the device, as opposed to the operating system.
 *
 * A file's bytes are safe as of the start of its last sync. A folder's entries are too, and its later changes reach
 * the device in order, but at a pace of their own: no other folder's sync, and no file's, helps them.
 */
import { type Directory, type Entry, MemoryFile } from './memory-files.ts';
import type { Random } from './random.ts';

const SECTOR_BYTES = 512;

type Write = { position: number; bytes: Buffer } | { size: number };

interface DirtyFile {
  stored: MemoryFile;
  writes: Write[];
  /** A sync has failed, so what is read may differ from `stored` although nothing waits to be written. */
  hasLostWrites: boolean;
}

/** One step, which happens wholly or not at all. */
export interface EntryChange {
  folders: Directory[];
  /** Their earlier changes come first: these folders, and for a move those above its target. */
  follows: Directory[];
  undo: () => void;
}

export class Device {
  private readonly dirty = new Map<MemoryFile, DirtyFile>();
  private changes: EntryChange[] = [];

  constructor(private readonly random: Random) {}

  /** Before it is made. */
  noteWrite(file: MemoryFile, write: Write) {
    const state = this.dirty.get(file) ?? { stored: copyOf(file), writes: [], hasLostWrites: false };
    this.dirty.set(file, state);
    state.writes.push('size' in write ? write : { ...write, bytes: Buffer.from(write.bytes) });
  }

  noteChange(change: EntryChange) {
    this.changes.push(change);
  }

  /** The result ends it. A sync that fails drops its writes for good, as Linux does. */
  beginSync(entry: Entry): (succeeds: boolean) => void {
    if (entry instanceof Map) {
      const covered = this.changesThatSyncCovers(entry);
      return (succeeds) => {
        if (succeeds) this.changes = this.changes.filter((change) => !covered.has(change));
      };
    }
    const covered = new Set(this.dirty.get(entry)?.writes);
    return (succeeds) => {
      const state = this.dirty.get(entry);
      if (!state) return;
      for (const write of state.writes.filter((other) => covered.has(other))) {
        if (succeeds || 'size' in write) apply(write, state.stored);
        else state.stored.resize(Math.max(state.stored.size, write.position + write.bytes.length));
      }
      state.writes = state.writes.filter((write) => !covered.has(write));
      state.hasLostWrites ||= !succeeds;
      if (state.writes.length === 0 && !state.hasLostWrites) this.dirty.delete(entry);
    };
  }

  /** The operating system drops the pages that it takes for written, and reads them from the device again. */
  evict() {
    for (const [file, { stored, writes, hasLostWrites }] of this.dirty) {
      if (!hasLostWrites) continue;
      fill(file, stored.bytes);
      for (const write of writes) apply(write, file);
    }
  }

  /** Returns how many files and changes of entries it has cost. */
  cutPower() {
    this.evict();
    const lossRate = this.random.pick([0.1, 0.5, 1]);
    let files = 0;
    for (const [file, { stored }] of this.dirty) {
      if (!this.random.chance(lossRate)) continue;
      fill(file, this.remainsOf(file.bytes, stored.bytes));
      files++;
    }
    const behind = new Set<Directory>();
    const lost = this.changes.filter(({ folders, follows }) => {
      const isLost = follows.some((folder) => behind.has(folder)) || this.random.chance(lossRate ** 2);
      if (isLost) for (const folder of folders) behind.add(folder);
      return isLost;
    });
    for (const { undo } of lost.toReversed()) undo();
    this.dirty.clear();
    this.changes = [];
    return { files, entries: lost.length };
  }

  private remainsOf(written: Buffer, stored: Buffer) {
    const { random } = this;
    const fate = random.pick(['lost', 'torn', 'zeroed', 'holed']);
    if (fate === 'lost') return stored;
    let shared = 0;
    while (shared < stored.length && written[shared] === stored[shared]) shared++;
    if (fate === 'torn') return Buffer.from(written.subarray(0, random.between(shared, written.length)));
    const remains = Buffer.concat([stored], written.length);
    for (let start = 0; fate === 'holed' && start < written.length; start += SECTOR_BYTES) {
      if (random.chance(0.5)) written.copy(remains, start, start, start + SECTOR_BYTES);
    }
    return remains;
  }

  private changesThatSyncCovers(folder: Directory) {
    const synced = new Set([folder]);
    const covered = new Set<EntryChange>();
    for (const change of this.changes.toReversed()) {
      if (!change.folders.some((other) => synced.has(other))) continue;
      covered.add(change);
      for (const other of change.follows) synced.add(other);
    }
    return covered;
  }
}

function apply(write: Write, file: MemoryFile) {
  if ('size' in write) file.resize(write.size);
  else file.write(write.bytes, write.position);
}

function fill(file: MemoryFile, bytes: Buffer) {
  file.resize(0);
  file.write(bytes, 0);
  return file;
}

function copyOf({ bytes }: MemoryFile) {
  return fill(new MemoryFile(), bytes);
}
