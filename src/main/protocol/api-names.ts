import { API_NAMES } from './generated/api-names.ts';

/** Names any Kafka API, served here or not. */
export function apiName(key: number): string | undefined {
  return API_NAMES[key];
}
