import { expect, test } from 'vitest';
import { compile } from '../../../src/main/browse/decode/compile.ts';

test.each([
  ['avro', '{"type":"record","name":"A","fields":[{"name":"a","type":"A"}]}'],
  ['protobuf', 'syntax = "proto2"; message A { required A a = 1; }'],
] as const)('a type of %s that must hold itself has no example', (format, text) => {
  const codec = compile(format, [{ name: 'a', text }]).at([]);
  expect(() => codec.example()).toThrow('too deeply to give an example');
});
