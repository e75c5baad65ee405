/**
 * Keeps a data folder to one process.
 *
 * The lock is a directory with one claim in it, which names a socket that its holder listens on. A
 * claim is alive while that socket answers, so neither a crash nor a reused process id can block a
 * start. A finished claim is renamed into place, which fails while another is there; and a dead one is
 * removed by its unique name, so a slow contender cannot remove its successor.
 */
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CordwoodError } from '../../shared/errors.ts';
import { isLitter } from '../../shared/file-name.ts';
import { errorCodeOf } from '../system/disk.ts';
import { parseObject } from '../system/json.ts';
import { realDisk } from '../system/real-disk.ts';
import { LockSocket, probeSocket, removeIfEmpty, removeSocket } from './lock-socket.ts';

export const LOCK_NAME = '.cordwood-lock';
const MAX_ATTEMPTS = 20;
/** How often a holder checks that its socket and its claim are still there. */
const GUARD_MS = 1000;
/** How many such checks a contender lets pass before it takes a missing socket for a dead holder. */
const GRACE_CHECKS = 4;

export interface FolderLock {
  /** Resolves if another claim has replaced this one, as when a process that cannot see our socket starts. */
  lost: Promise<void>;
  release(): Promise<void>;
}

/** `onClient` gets each connection to the lock's socket, and the secret that it must present. */
export async function lockFolder(
  folder: string,
  onClient: (client: Socket, secret: string) => void = (client) => client.destroy(),
): Promise<FolderLock> {
  fs.mkdirSync(folder, { recursive: true });
  const lock = join(folder, LOCK_NAME);
  const token = randomBytes(6).toString('hex');
  const secret = randomBytes(16).toString('hex');
  const draft = `${lock}.${token}`;
  const socket = new LockSocket(token, (client) => onClient(client, secret));
  try {
    await socket.listen();
    fs.mkdirSync(draft);
    const claim = { socket: socket.path, secret, processId: process.pid, folder: identify(folder) };
    fs.writeFileSync(join(draft, token), JSON.stringify(claim), { mode: 0o600 });
    await install(draft, lock, folder);
  } catch (error) {
    await socket.close();
    fs.rmSync(draft, { recursive: true, force: true });
    throw error;
  }

  let guard: NodeJS.Timeout | undefined;
  const lost = new Promise<void>((resolve) => {
    guard = setInterval(() => {
      if (fs.existsSync(lock) && !fs.existsSync(join(lock, token))) resolve();
      // A failure is tried again at the next check.
      else if (socket.isMissing) socket.listen().catch(() => {});
    }, GUARD_MS);
  });
  return {
    lost,
    async release() {
      clearInterval(guard);
      try {
        realDisk.remove(join(lock, token));
        removeIfEmpty(lock);
      } finally {
        // A claim that a read-only disk keeps is dead once this has closed.
        await socket.close();
      }
    },
  };
}

/** How to reach the folder's holder, if it has one. The holder may have died since. */
export function readClaim(folder: string): { socket: string; secret: string; processId: unknown } | null {
  const lock = join(folder, LOCK_NAME);
  const name = unlessGone(() => fs.readdirSync(lock))?.find((entry) => !isLitter(entry));
  const { socket, secret, processId, folder: owner } = name === undefined ? {} : parseClaim(join(lock, name));
  return typeof socket === 'string' && typeof secret === 'string' && owner === identify(folder)
    ? { socket, secret, processId }
    : null;
}

/** Removes the socket of a holder that ended without releasing the folder, and says whether there was one. */
export async function buryHolder(folder: string): Promise<boolean> {
  const claim = readClaim(folder);
  if (!claim) return false;
  const state = await probeSocket(claim.socket);
  // A thread that is ended with its process takes its socket along.
  const isDead = state === 'dead' || (state === 'missing' && !mayBeRunning(claim.processId));
  if (isDead) removeSocket(claim.socket);
  return isDead;
}

async function install(draft: string, lock: string, folder: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      // On Windows the disk waits for a scanner to leave the draft, which is no use while a lock is in the way.
      return fs.existsSync(lock) ? fs.renameSync(draft, lock) : realDisk.rename(draft, lock);
    } catch (error) {
      if (attempt === MAX_ATTEMPTS) throw error;
    }
    for (const name of unlessGone(() => fs.readdirSync(lock)) ?? []) await evict(join(lock, name), folder);
    // Windows cannot rename onto an empty directory.
    removeIfEmpty(lock);
  }
}

/** Removes a dead claim, and refuses to go on past a live one. */
async function evict(path: string, folder: string): Promise<void> {
  const { socket, processId, folder: owner } = parseClaim(path);
  if (typeof socket === 'string' && owner === identify(folder)) {
    let state = await probeSocket(socket);
    // The process id only decides whether to wait; the socket alone decides who is alive.
    for (let check = 0; state === 'missing' && check < GRACE_CHECKS && mayBeRunning(processId); check++) {
      await sleep(GUARD_MS);
      state = await probeSocket(socket);
    }
    if (state === 'alive') {
      throw new CordwoodError(
        'folder-in-use',
        `${folder} is in use by another Cordwood (process ${String(processId)}). Stop that one first.`,
      );
    }
    removeSocket(socket);
  }
  realDisk.remove(path);
}

function mayBeRunning(processId: unknown): boolean {
  try {
    // Signal 0 only asks.
    return typeof processId === 'number' && processId > 0 && process.kill(processId, 0);
  } catch (error) {
    return errorCodeOf(error) === 'EPERM';
  }
}

/** A copy of a running cluster's folder has its claim too, but not its inode. */
function identify(folder: string): string {
  const { dev, ino } = fs.statSync(folder, { bigint: true });
  return `${dev}:${ino}`;
}

function parseClaim(path: string): Record<string, unknown> {
  return parseObject(unlessGone(() => fs.readFileSync(path, 'utf8')) ?? '');
}

function unlessGone<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCodeOf(error) ?? '')) return undefined;
    throw error;
  }
}
