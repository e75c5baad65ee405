import {
  ApiVersionsApi,
  type ApiVersionsResponse,
} from '../../../../src/main/protocol/generated/api-versions.ts';
import { Reader } from '../../../../src/main/protocol/reader.ts';
import { script } from '../stage.ts';

const SOFTWARE = { clientSoftwareName: 'wire-client', clientSoftwareVersion: '1.0' };

/** The ranges differ by design; the test of the advertised versions compares them. */
function outline({ errorCode, throttleTimeMs, apiKeys }: ApiVersionsResponse) {
  return {
    errorCode,
    throttleTimeMs,
    listsItself: apiKeys.some(({ apiKey }) => apiKey === ApiVersionsApi.key),
  };
}

export const apiVersions = script(ApiVersionsApi, {
  'a named client': async (stage) => outline(await stage.ask(SOFTWARE)),
  'an illegal client name': async (stage) =>
    outline(await stage.ask({ ...SOFTWARE, clientSoftwareName: 'a b' })),
  async 'a version from the future, and a retry'(stage) {
    stage.client.send(ApiVersionsApi, 99, SOFTWARE);
    const reader = new Reader((await stage.client.nextFrame()).subarray(4));
    const refusal = ApiVersionsApi.readResponse(reader, 0);
    return {
      refusal: outline(refusal),
      remaining: reader.remaining,
      retry: outline(await stage.ask(SOFTWARE)),
    };
  },
});
