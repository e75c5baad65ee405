/**
 * Kafka's plaintext listener offers both APIs and refuses them, and so do we. A client that saw neither on
 * offer would hang up without a word, and nobody could be told why.
 */
import { ErrorCode } from '../../protocol/error-code.ts';
import { SaslAuthenticateApi } from '../../protocol/generated/sasl-authenticate.ts';
import { SaslHandshakeApi } from '../../protocol/generated/sasl-handshake.ts';
import { errorFields, Refusal } from '../../protocol/refusal.ts';
import { defineApi } from '../api.ts';

function refuse(attempt: string): ReturnType<typeof errorFields> {
  const message = `The client began ${attempt}, and this cluster is plaintext.`;
  return errorFields(new Refusal(ErrorCode.ILLEGAL_SASL_STATE, message));
}

export const saslHandshake = defineApi(SaslHandshakeApi, {
  versions: { min: 0, max: 1 },
  handle: ({ mechanism }) => refuse(`SASL authentication with ${mechanism.slice(0, 40)}`),
});

export const saslAuthenticate = defineApi(SaslAuthenticateApi, {
  versions: { min: 0, max: 2 },
  handle: () => refuse('SASL authentication'),
});
