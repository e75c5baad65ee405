import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** Any port passes, because `ssh -L` may forward from a different one. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
const TOKEN_AND_PATH = /^\/([^/?]*)(\/[^?]*)/;

export type Access = { granted: true; path: string } | { granted: false; reason: string };

export function createToken(): string {
  return randomBytes(16).toString('hex');
}

/**
 * Decides on a request, and gives its path below the token.
 *
 * The token is the first part of the path: there it survives reloads and hash routes, and relative
 * addresses inherit it. A cookie would also be sent to every other port of this host.
 */
export function checkAccess({ headers, url = '' }: IncomingMessage, token: string): Access {
  const { host = '', origin } = headers;
  // A hostile site can point its own name at 127.0.0.1.
  if (!LOOPBACK_HOST.test(host)) return refuse('Cordwood answers only at 127.0.0.1 or localhost.');
  if (origin !== undefined && origin !== `http://${host}`) {
    return refuse('Cordwood does not answer pages of other sites.');
  }
  const [, presented = '', path = ''] = TOKEN_AND_PATH.exec(url) ?? [];
  if (!equalsInConstantTime(presented, token)) {
    return refuse('Open the whole address that Cordwood printed. It changes at each start.');
  }
  return { granted: true, path };
}

function refuse(reason: string): Access {
  return { granted: false, reason };
}

function equalsInConstantTime(presented: string, expected: string): boolean {
  const left = Buffer.from(presented);
  const right = Buffer.from(expected);
  return left.length === right.length && timingSafeEqual(left, right);
}
