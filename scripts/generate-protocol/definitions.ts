import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { parse } from 'jsonc-parser';

export interface FieldDefinition {
  name: string;
  type: string;
  /** Some tagged fields give only `taggedVersions`. */
  versions?: string;
  nullableVersions?: string;
  flexibleVersions?: string;
  taggedVersions?: string;
  tag?: number | string;
  default?: string | number | boolean | null;
  fields?: FieldDefinition[];
}

export interface StructDefinition {
  name: string;
  fields: FieldDefinition[];
}

export interface MessageDefinition extends StructDefinition {
  type: string;
  apiKey?: number;
  validVersions: string;
  flexibleVersions: string;
  commonStructs?: StructDefinition[];
}

export type Definitions = ReadonlyMap<string, MessageDefinition>;

/** Reads the message definitions that Kafka ships inside its jars, by name. */
export function readDefinitions(jarFolder: string): Definitions {
  const definitions = new Map<string, MessageDefinition>();
  for (const jar of readdirSync(jarFolder).filter((name) => /^kafka.*\.jar$/.test(name))) {
    const files = unzipSync(readFileSync(join(jarFolder, jar)), {
      filter: ({ name }) => /^(common\/message|common\/metadata|message)\/.*\.json$/.test(name),
    });
    for (const file of Object.values(files)) {
      const definition = parse(strFromU8(file)) as MessageDefinition;
      definitions.set(definition.name, definition);
    }
  }
  return definitions;
}
