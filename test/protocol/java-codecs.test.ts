/**
 * A round trip cannot reveal a mistake made on both sides, so Kafka's own classes are the judge here.
 * Every message in the jars is generated and checked, so that an API added later holds no surprise.
 */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { readDefinitions, type Definitions } from '../../scripts/generate-protocol/definitions.ts';
import { renderCodecFile } from '../../scripts/generate-protocol/render-file.ts';
import type { ApiCodec, MessageCodec } from '../../src/main/protocol/api-codec.ts';
import { apiName } from '../../src/main/protocol/api-names.ts';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { Reader } from '../../src/main/protocol/reader.ts';
import { parseVersionRange } from '../../src/main/protocol/version-range.ts';
import { Writer } from '../../src/main/protocol/writer.ts';
import { describeWith } from '../support/programs.ts';
import { kafkaJarFolder } from '../support/reference-kafka/jars.ts';
import { javaProgramArguments } from '../support/reference-kafka/java.ts';
import { runOrThrow } from '../support/reference-kafka/run.ts';
import { arbitraryMessage } from './arbitrary-message.ts';

const SEED = Number(process.env.CORDWOOD_SEED ?? Date.now() % 2 ** 31);
const SAMPLES_PER_VERSION = 8;
const PROTOCOL_FOLDER = join(import.meta.dirname, '../../src/main/protocol').replaceAll('\\', '/');

type Codec = Pick<MessageCodec<object>, 'read' | 'write'>;

interface Sample {
  name: string;
  version: number;
  codec: Codec;
  value: object;
}

async function generateCodec(name: string, definitions: Definitions, folder: string): Promise<Codec> {
  const { type } = definitions.get(name)!;
  const moduleName =
    type === 'request' || type === 'response' ? name.replace(/(Request|Response)$/, '') : name;
  const file = join(folder, `${moduleName}.ts`);
  writeFileSync(file, renderCodecFile(moduleName, definitions).replaceAll("'../", `'${PROTOCOL_FOLDER}/`));
  const exports = await import(file);
  if (moduleName === name) return exports[`${name}Codec`] as Codec;
  const api: ApiCodec<object, object> = exports[`${moduleName}Api`];
  return type === 'request'
    ? { read: (...args) => api.readRequest(...args), write: (...args) => api.writeRequest(...args) }
    : { read: (...args) => api.readResponse(...args), write: (...args) => api.writeResponse(...args) };
}

async function sampleEveryMessage(definitions: Definitions, folder: string) {
  const samples: Sample[] = [];
  for (const [name, message] of definitions) {
    if (message.validVersions === 'none') continue;
    const codec = await generateCodec(name, definitions, folder);
    const { min, max } = parseVersionRange(message.validVersions);
    for (let version = min; version <= max; version++) {
      const values = fc.sample(arbitraryMessage(message, version), {
        seed: SEED + samples.length,
        numRuns: SAMPLES_PER_VERSION,
      });
      samples.push(...values.map((value) => ({ name, version, codec, value })));
    }
  }
  return samples;
}

function encode({ codec, version }: Sample, value: object) {
  const writer = new Writer();
  codec.write(writer, version, value);
  return Buffer.concat(writer.finish()).toString('hex');
}

/** In the oracle's notation. */
function plain(value: unknown): unknown {
  if (typeof value === 'bigint' || typeof value === 'number') return String(value);
  if (Buffer.isBuffer(value)) return value.toString('hex');
  if (Array.isArray(value)) return value.map(plain);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, plain(field)]));
}

describeWith(['java', 'mvn'], `against Kafka's Java codecs (CORDWOOD_SEED=${SEED})`, () => {
  let samples: Sample[];
  let constants: { errorCodes: object; apiNames: Record<string, string> };
  let answers: { fields: object; bytes: string; emptyBytes: string }[];

  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), 'cordwood-codecs-'));
    samples = await sampleEveryMessage(readDefinitions(await kafkaJarFolder()), folder);
    const questions = samples.map(
      (sample) => `${sample.name} ${sample.version} ${encode(sample, sample.value)}`,
    );
    const oracle = await javaProgramArguments(join(import.meta.dirname, 'CodecOracle.java'));
    const lines = (await runOrThrow('java', oracle, questions.join('\n'))).trim().split('\n');
    [constants, ...answers] = JSON.parse(`[${lines.join()}]`);
    return () => rmSync(folder, { recursive: true });
  }, 300_000);

  function forEachSample(check: (sample: Sample, answer: (typeof answers)[number], label: string) => void) {
    expect(answers.length).toBe(samples.length);
    expect(samples.length).toBeGreaterThan(5000);
    samples.forEach((sample, index) => {
      const label = `${sample.name} v${sample.version}`;
      expect(answers[index], label).not.toHaveProperty('error');
      check(sample, answers[index]!, label);
    });
  }

  test('Kafka reads the values that we wrote', () => {
    forEachSample(({ value }, { fields }, label) =>
      expect(fields, label).toMatchObject(plain(value) as object),
    );
  });

  test('Kafka writes the same bytes for them', () => {
    forEachSample((sample, { bytes }, label) => expect(encode(sample, sample.value), label).toBe(bytes));
  });

  test('we read what Kafka reads, with its defaults for absent fields', () => {
    forEachSample(({ codec, version }, { fields, bytes }, label) => {
      const reader = new Reader(Buffer.from(bytes, 'hex'));
      expect(plain(codec.read(reader, version)), label).toEqual(fields);
      expect(reader.remaining, label).toBe(0);
    });
  });

  test("omitted fields are written with Kafka's defaults", () => {
    forEachSample((sample, { emptyBytes }, label) => expect(encode(sample, {}), label).toBe(emptyBytes));
  });

  test("error codes and API names are Kafka's", () => {
    expect(ErrorCode).toEqual(constants.errorCodes);
    for (const [key, name] of Object.entries(constants.apiNames)) expect(apiName(Number(key))).toBe(name);
  });
});
