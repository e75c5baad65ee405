import { ErrorCode } from '../../protocol/error-code.ts';
import { encodeResponseFrame } from '../../protocol/frames.ts';
import { ApiVersionsApi } from '../../protocol/generated/api-versions.ts';
import { type Api, defineApi, type Reply } from '../api.ts';

const VERSIONS = { min: 0, max: 4 };
const SOFTWARE_NAME = /^[a-zA-Z0-9](?:[a-zA-Z0-9.-]*[a-zA-Z0-9])?$/;

export function apiVersions(apis: () => readonly Api[]): Api {
  return defineApi(ApiVersionsApi, {
    versions: VERSIONS,
    handle({ clientSoftwareName, clientSoftwareVersion }, _services, { version, client }) {
      if (
        version >= 3 &&
        !(SOFTWARE_NAME.test(clientSoftwareName) && SOFTWARE_NAME.test(clientSoftwareVersion))
      ) {
        return { errorCode: ErrorCode.INVALID_REQUEST };
      }
      if (version >= 3) client.software = `${clientSoftwareName} ${clientSoftwareVersion}`;
      return {
        apiKeys: apis().map(({ key, advertised }) => ({
          apiKey: key,
          minVersion: advertised.min,
          maxVersion: advertised.max,
        })),
      };
    },
  });
}

/** A client newer than we are gets version 0, which every client reads, and then asks again. */
export function refuseApiVersions(correlationId: number): Reply {
  return encodeResponseFrame(ApiVersionsApi, 0, correlationId, {
    errorCode: ErrorCode.UNSUPPORTED_VERSION,
    apiKeys: [{ apiKey: ApiVersionsApi.key, minVersion: VERSIONS.min, maxVersion: VERSIONS.max }],
  });
}
