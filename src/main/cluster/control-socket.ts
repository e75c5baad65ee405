/**
 * How the CLI reaches a running cluster: lines of JSON over the socket that holds the data folder's
 * lock. The first line is the secret from the lock's claim, which only the folder's owner can read.
 */
import { timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { CordwoodError } from '../../shared/errors.ts';
import { openRpc, type Pipe, type Remote } from '../../shared/rpc.ts';
import { parseObject } from '../system/json.ts';
import { readClaim } from './lock.ts';

const MAX_BYTES = 1024 * 1024;

export function serveControl(
  socket: Socket,
  secret: string,
  functions: object,
  explain: (error: unknown) => unknown,
): void {
  const lines = createInterface(socket).on('error', () => {});
  socket.on('data', () => socket.bytesRead > MAX_BYTES && socket.destroy());
  lines.once('line', (line) => {
    const [given, expected] = [Buffer.from(line), Buffer.from(secret)];
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return void socket.destroy();
    openRpc(toPipe(socket, lines), functions, explain);
  });
}

/** Runs `action` against the cluster that holds this data folder. */
export async function withControl<Functions extends object, Value>(
  folder: string,
  action: (remote: Remote<Functions>) => Promise<Value>,
): Promise<Value> {
  const notRunning = new CordwoodError(
    'not-running',
    `No cluster is running on ${folder}. Start one, or name its data folder with --data.`,
  );
  const claim = readClaim(folder);
  if (!claim) throw notRunning;
  const socket = connect(claim.socket);
  await once(socket, 'connect').catch(() => Promise.reject(notRunning));
  const lines = createInterface(socket).on('error', () => {});
  const remote = openRpc<Functions>(toPipe(socket, lines), {});
  socket.on('close', () =>
    remote.$close(new CordwoodError('not-running', 'The cluster stopped before it answered.')),
  );
  socket.write(`${claim.secret}\n`);
  try {
    return await action(remote);
  } finally {
    socket.destroy();
  }
}

function toPipe(socket: Socket, lines: NodeJS.EventEmitter): Pipe {
  return {
    send(message) {
      if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
    },
    onMessage: (listener) => lines.on('line', (line: string) => listener(parseObject(line))),
  };
}
