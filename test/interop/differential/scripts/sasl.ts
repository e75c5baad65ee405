import { ApiVersionsApi } from '../../../../src/main/protocol/generated/api-versions.ts';
import { SaslAuthenticateApi } from '../../../../src/main/protocol/generated/sasl-authenticate.ts';
import { SaslHandshakeApi } from '../../../../src/main/protocol/generated/sasl-handshake.ts';
import { script } from '../stage.ts';

export const saslHandshake = script(SaslHandshakeApi, {
  async 'on a plaintext listener, which stays open'(stage) {
    const reply = await stage.ask({ mechanism: 'PLAIN' });
    return { reply, errorCode: (await stage.client.request(ApiVersionsApi, 0, {})).errorCode };
  },
});

export const saslAuthenticate = script(SaslAuthenticateApi, {
  'on a plaintext listener': (stage) => stage.ask({ authBytes: Buffer.from('\0user\0password') }),
});
