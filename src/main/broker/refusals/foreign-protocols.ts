/** Recognises, by their first bytes, the things other than Kafka that get sent to a Kafka port. */
import { CloseConnection } from '../api.ts';
import { USE_PLAINTEXT } from './explanations.ts';

const HTTP_METHOD = /^(GET |PUT |POST|HEAD|DELE|PATC|OPTI|CONN|PRI )/;
const MAX_TOKEN_BYTES = 1024;

/** `head` is what should have been a request's size. Each of these reads as more than any request may have. */
export function recognizeHead(head: Buffer): CloseConnection | null {
  if (head[0] === 0x16 && head[1] === 0x03) {
    return new CloseConnection(
      'the client began a TLS handshake, and this cluster is plaintext',
      USE_PLAINTEXT,
    );
  }
  if (!HTTP_METHOD.test(head.toString('latin1', 0, 4))) return null;
  return new CloseConnection(
    'the client sent HTTP to a Kafka port',
    'Give this address to a Kafka client as its bootstrap server. A browser, a schema registry URL or an HTTP health check needs another.',
  );
}

/** A client that is set to skip the SASL handshake opens with its user name and password. */
export function recognizeFirstFrame(frame: Buffer): CloseConnection | null {
  if (frame.length > MAX_TOKEN_BYTES) return null;
  const [, ...credentials] = frame.toString().split('\0');
  if (credentials.length !== 2 || !credentials.every((part) => /^\P{Cc}+$/u.test(part))) return null;
  return new CloseConnection('the client sent a SASL password, and this cluster is plaintext', USE_PLAINTEXT);
}
