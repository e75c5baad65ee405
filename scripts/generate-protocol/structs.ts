import type { FieldDefinition, MessageDefinition, StructDefinition } from './definitions.ts';

export function elementType(field: FieldDefinition): string {
  return field.type.replace('[]', '');
}

/** A message's structs, each after those that it contains, ending with the message itself. */
export function structsOf(message: MessageDefinition): StructDefinition[] {
  const ordered = new Map<string, StructDefinition>();
  const visit = (struct: StructDefinition): void => {
    for (const field of struct.fields) {
      const name = elementType(field);
      const fields = field.fields ?? message.commonStructs?.find((common) => common.name === name)?.fields;
      if (fields) visit({ name, fields });
    }
    ordered.set(struct.name, struct);
  };
  visit(message);
  return [...ordered.values()];
}
