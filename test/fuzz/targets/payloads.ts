/** Avro, Protobuf and JSON: harmed payloads, harmed text to encode, and harmed schemas. */
import { readFileSync } from 'node:fs';
import { avroSchema } from '../../../src/main/browse/decode/avro/schema.ts';
import { FRAMED_JSON } from '../../../src/main/browse/decode/compile.ts';
import { DecodeError } from '../../../src/main/browse/decode/decode-error.ts';
import { jsonText } from '../../../src/main/browse/decode/json-tree.ts';
import { protobufSchema } from '../../../src/main/browse/decode/protobuf/schema.ts';
import { looksLikeProtobuf, UNNAMED } from '../../../src/main/browse/decode/protobuf/unnamed.ts';
import type { Codec, SchemaDocument } from '../../../src/main/browse/decode/schema.ts';
import { mutateBytes, mutateJson, mutateText } from '../mutate.ts';
import { isTaken } from '../refusals.ts';
import type { Target } from '../target.ts';

const fixtures = (folder: string, ...names: string[]) =>
  names.map((name) => ({
    name,
    text: readFileSync(new URL(`../../fixtures/schemas/${folder}/${name}`, import.meta.url), 'utf8'),
  }));

const LOGICAL = [
  ...['date', 'time-millis'].map((logicalType) => ({ type: 'int', logicalType })),
  ...['time-micros', 'local-timestamp-millis', 'timestamp-nanos'].map((logicalType) => ({
    type: 'long',
    logicalType,
  })),
  { type: 'fixed', name: 'D', size: 12, logicalType: 'duration' },
  { type: 'fixed', name: 'U', size: 16, logicalType: 'uuid' },
];
const NODE = {
  type: 'record',
  name: 'Node',
  fields: [['null', 'Node', 'double'], { type: 'array', items: 'null' }, 'boolean', ...LOGICAL].map(
    (type, at) => ({
      name: `f${at}`,
      type,
    }),
  ),
};
const KNOWN = `syntax = "proto2";
${['any', 'duration', 'struct', 'field_mask'].map((name) => `import "google/protobuf/${name}.proto";`).join('\n')}
message Known {
  optional google.protobuf.Any any = 1; optional google.protobuf.Duration wait = 2;
  optional google.protobuf.Struct free = 3; optional google.protobuf.FieldMask mask = 4;
  repeated fixed64 packed = 5 [packed = true]; optional Known next = 6;
  optional group Old = 7 { required double amount = 8 [default = 1.5]; }
}`;

const FORMATS = [
  { compile: avroSchema, documents: fixtures('avro', 'order.avsc', 'money.avsc') },
  { compile: avroSchema, documents: [{ name: 'node.avsc', text: JSON.stringify(NODE) }] },
  { compile: protobufSchema, documents: fixtures('proto', 'shop/order.proto', 'shop/money.proto') },
  { compile: protobufSchema, documents: [{ name: 'known.proto', text: KNOWN }] },
];
const PROTO_WORDS = [
  '{',
  '}',
  ';',
  '=',
  '"',
  '.',
  'message A {',
  'repeated ',
  'map<',
  'extend ',
  'oneof ',
  '/*',
];

export const payloads: Target = {
  name: 'payloads',
  casesInRound: 500,
  async open({ random, note }) {
    const samples = FORMATS.map((format) => {
      const codec = format.compile(format.documents).at([]);
      // Protobuf leaves zeros and empty strings out.
      const text = jsonText(codec.example())
        .replaceAll(/:0(?=[,}])/g, ':7')
        .replaceAll('[0]', '[7]');
      return { ...format, codec, text, bytes: codec.write(text) };
    });
    function read(codec: Codec, sound: Buffer) {
      const bytes = mutateBytes(random, sound);
      note({ codec: codec.name, bytes });
      looksLikeProtobuf(bytes);
      return isTaken(() => JSON.parse(String(codec.read(bytes))), DecodeError);
    }
    function write(codec: Codec, sound: string) {
      const text = mutateJson(random, sound);
      note({ codec: codec.name, text });
      return isTaken(() => codec.read(codec.write(text)), DecodeError);
    }
    function useSchema({ compile, documents, bytes }: (typeof samples)[number]) {
      const victim = random.pick(documents)!;
      const text =
        compile === avroSchema
          ? mutateJson(random, victim.text)
          : mutateText(random, victim.text, PROTO_WORDS);
      note({ ...victim, text });
      return isTaken(() => {
        const codec = compile(
          documents.map((each): SchemaDocument => (each === victim ? { ...each, text } : each)),
        ).at([]);
        codec.write(jsonText(codec.example()));
        codec.read(bytes);
      }, DecodeError);
    }
    return {
      feed() {
        const sample = random.pick(samples)!;
        return random.pick([
          () => read(sample.codec, sample.bytes),
          () => read(sample.codec, sample.bytes),
          () => read(UNNAMED, sample.bytes),
          () => read(FRAMED_JSON, Buffer.from(sample.text)),
          () => write(sample.codec, sample.text),
          () => useSchema(sample),
        ])();
      },
    };
  },
};
