import { batches } from './batches.ts';
import { calls } from './calls.ts';
import { filter } from './filter.ts';
import { imports } from './imports.ts';
import { payloads } from './payloads.ts';
import { properties } from './properties.ts';
import { requests } from './requests.ts';
import { start } from './start.ts';
import { storedFiles } from './stored-files.ts';

export const TARGETS = [
  requests,
  batches,
  ...storedFiles,
  start,
  properties,
  filter,
  imports,
  payloads,
  calls,
];
