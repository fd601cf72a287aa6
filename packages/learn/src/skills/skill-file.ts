// The Agent Skills format: a name of lower-case letters, digits and hyphens, and a description that says when to use it.
const MAX_NAME_CHARS = 48;

/** It becomes a folder's name, so it can hold nothing else. */
export function skillName(words: string): string {
  const name = words
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .replace(/[^a-z\d]+/g, '-')
    .slice(0, MAX_NAME_CHARS);
  return name.replace(/^-|-$/g, '') || 'procedure';
}

/** `procedure` is a sentence, and then a line for each step. JSON's strings are YAML's too. */
export function skillFile(name: string, procedure: string): string {
  const [description, ...steps] = procedure.split('\n');
  return `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}\n---\n\n${steps.join('\n')}`;
}
