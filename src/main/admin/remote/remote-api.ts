import type { Api } from '../../../shared/api/calls.ts';
import { controlApi } from '../control-api.ts';
import type { Records } from '../records/index.ts';
import type { RemoteSource } from './remote-source.ts';

/** Every call that a connection answers once it is unlocked. */
export function remoteApi(source: RemoteSource, records: Records, notify: () => void): Partial<Api> {
  const control = (): RemoteSource['control'] => source.control;
  return records.ofRemote({ id: source.saved.id, api: controlApi(control), notify }, control);
}
