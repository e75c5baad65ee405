/** Arguments for any of the window's calls, from its schema. */
import type { z } from 'zod';
import type { Random } from '../simulation/random.ts';
import { edgeInteger, mutateText, oddString } from './mutate.ts';

export interface Vocabulary {
  /** Fields that only ever get these values, because the product reads, writes or connects there. */
  pinned: Record<string, unknown[]>;
  /** What a field of that name usually holds. */
  usual: Record<string, unknown[]>;
}

const WRONG_TYPES = [null, undefined, -1, 0.5, NaN, 1n, '', [], {}, new Map(), new Uint8Array(1), /a/];

export function argumentsFor(random: Random, schema: z.ZodType, { pinned, usual }: Vocabulary) {
  const absurdity = random.pick([0, 0.1, 0.3]);
  const some = <Item>(make: () => Item) => Array.from({ length: random.pick([0, 1, 1, 1, 2]) }, make);

  function fill(type: z.core.$ZodType, name: string): unknown {
    const { def } = (type as z.core.$ZodTypes)._zod;
    if (def.type === 'optional') return random.chance(0.5) ? undefined : fill(def.innerType, name);
    if (Object.hasOwn(pinned, name)) return random.pick(pinned[name]!);
    const isAbsurd = random.chance(absurdity);
    if (isAbsurd && name && random.chance(0.05)) return random.pick(WRONG_TYPES);
    const known = random.pick(usual[name] ?? []);
    switch (def.type) {
      case 'object':
        return Object.fromEntries(Object.entries(def.shape).map(([key, each]) => [key, fill(each, key)]));
      case 'nullable':
        return random.chance(0.2) ? null : fill(def.innerType, name);
      case 'union':
        return fill(random.pick(def.options)!, name);
      case 'array':
        return some(() => fill(def.element, name));
      case 'map':
        return new Map(some(() => [fill(def.keyType, 'topic'), fill(def.valueType, name)]));
      case 'record':
        return Object.fromEntries(some(() => [fill(def.keyType, 'setting'), fill(def.valueType, 'value')]));
      case 'enum':
        return random.pick(Object.values(def.entries));
      case 'literal':
        return def.values[0];
      case 'boolean':
        return random.chance(0.5);
      case 'number':
        if (isAbsurd) return Number(edgeInteger(random));
        return typeof known === 'number' ? known : random.pick([0, 0, 0, 1, 2]);
      case 'bigint':
        return isAbsurd ? edgeInteger(random) : BigInt(random.pick([0, 0, 1, 3]));
      case 'string': {
        const text = typeof known === 'string' ? known : 't';
        if (!isAbsurd) return text;
        return name === 'text' ? mutateText(random, text) : oddString(random);
      }
      case 'custom':
        return new Uint8Array(random.between(0, 9)).fill(random.between(0, 255));
      default:
        throw new Error(`The fuzzer cannot fill a ${def.type}.`);
    }
  }
  return fill(schema, '');
}
