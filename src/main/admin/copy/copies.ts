/** A data folder's copies. Each has a folder in `copies/`, with its journal and its lock, until it is verified. */
import { join } from 'node:path';
import type { CopyRequest, CopyStatus, UnfinishedCopy } from '../../../shared/api/copy.ts';
import { isWhole } from '../../../shared/copy-text.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { readJournal, removeJournal, storeJournal } from '../../browse/copy/journal-files.ts';
import { type Journal, refuseUnfinished, statusOf } from '../../browse/copy/journal.ts';
import { probeSocket, removeIfEmpty } from '../../cluster/lock-socket.ts';
import { lockFolder, readClaim } from '../../cluster/lock.ts';
import { realDisk } from '../../system/real-disk.ts';
import { type CopyWork, inCopyThread } from './copy-thread.ts';

const ID = /^[\da-f]{12}$/;

export class Copies {
  private readonly folder: string;

  constructor(dataFolder: string) {
    this.folder = join(dataFolder, 'copies');
  }

  plan(request: CopyRequest, work: CopyWork): Promise<Journal> {
    return inCopyThread(work, (thread) => thread.plan(request, this.journals()));
  }

  start(planned: Journal, work: CopyWork): Promise<CopyStatus> {
    const { id, targetClusterId, topics } = planned;
    return this.locked(id, async (folder) => {
      const targets = topics.map(({ target }) => target);
      refuseUnfinished(this.journals(), targetClusterId, targets);
      try {
        await storeJournal(realDisk, folder, planned).saveAll();
        // Two that share only some topics have different locks, and may have started together.
        refuseUnfinished(
          this.journals().filter((other) => other.id !== id),
          targetClusterId,
          targets,
        );
        return await this.run(planned, folder, work);
      } finally {
        // Without a producer id it has written nothing.
        if ((readJournal(realDisk, folder)?.producerId ?? null) === null) removeJournal(realDisk, folder);
      }
    });
  }

  resume(id: string, work: CopyWork): Promise<CopyStatus> {
    // Read under the lock, since another run may have taken it further.
    return this.locked(id, (folder) => this.run(this.journal(id), folder, work));
  }

  async discard(id: string): Promise<void> {
    if (!this.ids().includes(id)) throw noSuchCopy(id);
    await this.locked(id, async (folder) => removeJournal(realDisk, folder));
  }

  journal(id: string): Journal {
    const journal = readJournal(realDisk, this.folderOf(id));
    if (journal) return journal;
    throw noSuchCopy(id);
  }

  /** Those that can be read. */
  private journals(): Journal[] {
    return this.ids().flatMap((id) => {
      const found = this.tryJournal(id);
      return found instanceof CordwoodError ? [] : found;
    });
  }

  async unfinished(): Promise<UnfinishedCopy[]> {
    const copies: UnfinishedCopy[] = [];
    for (const id of this.ids()) {
      const claim = readClaim(this.folderOf(id));
      const isRunning = claim !== null && (await probeSocket(claim.socket)) === 'alive';
      const found = this.tryJournal(id);
      if (!(found instanceof CordwoodError)) copies.push({ id, isRunning, status: statusOf(found) });
      else if (found.kind !== 'not-found') {
        copies.push({ id, isRunning, status: null, problem: found.message });
      }
    }
    return copies;
  }

  private async run(journal: Journal, folder: string, work: CopyWork): Promise<CopyStatus> {
    const isFirstRun = journal.producerId === null;
    try {
      const status = await inCopyThread(work, (thread) => thread.run(journal, folder));
      // Nobody may be watching, so one whose counts differ stays listed until it is discarded.
      if (isWhole(status)) removeJournal(realDisk, folder);
      return status;
    } catch (error) {
      // One that was refused its first topic has left nothing to resume.
      const isRefused =
        error instanceof CordwoodError && ['refused', 'forbidden', 'invalid'].includes(error.kind);
      if (isFirstRun && isRefused && readJournal(realDisk, folder)?.topics[0]?.targetId === null) {
        removeJournal(realDisk, folder);
      }
      throw error;
    }
  }

  private async locked<Value>(id: string, action: (folder: string) => Promise<Value>): Promise<Value> {
    const folder = this.folderOf(id);
    const lock = await lockFolder(folder).catch((error: unknown) => {
      const isTaken = error instanceof CordwoodError && error.kind === 'folder-in-use';
      throw isTaken
        ? new CordwoodError('refused', `Copy ${id} is running already. Wait for it, or stop it.`)
        : error;
    });
    try {
      return await action(folder);
    } finally {
      await lock.release();
      removeIfEmpty(folder);
    }
  }

  private tryJournal(id: string): Journal | CordwoodError {
    try {
      return this.journal(id);
    } catch (error) {
      if (error instanceof CordwoodError) return error;
      throw error;
    }
  }

  private ids(): string[] {
    if (realDisk.size(this.folder) === null) return [];
    return realDisk
      .list(this.folder)
      .flatMap(({ name, isDirectory }) => (isDirectory && ID.test(name) ? name : []));
  }

  private folderOf(id: string): string {
    if (ID.test(id)) return join(this.folder, id);
    throw noSuchCopy(id);
  }
}

function noSuchCopy(id: string): CordwoodError {
  return new CordwoodError('not-found', `There is no unfinished copy ${id}.`);
}
