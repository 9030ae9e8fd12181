/** Numbers the page's text fields, and notes which of them have held a password at any time. */

/** Fields that were edited longer ago than so many others are no longer followed. */
const MAX_FOLLOWED = 32;
const SECRET_COMPLETION = /password|one-time-code|cc-(number|csc)/;
const SECRET_NAME = /pass(word|wd|phrase|code)|secret|api.?key|access.?token/i;

export const isField = (node: unknown): node is HTMLInputElement =>
  /^(input|textarea|select)$/.test((node as Partial<Element> | null)?.localName ?? "");

const isSecret = ({ type, autocomplete, name, id }: HTMLInputElement): boolean =>
  type === "password" ||
  (type !== "checkbox" && (SECRET_COMPLETION.test(autocomplete) || SECRET_NAME.test(`${name} ${id}`)));

export class Fields {
  private readonly secrets: Set<number>;
  private readonly numbers = new WeakMap<HTMLInputElement, number>();
  private count = 0;
  /** By number, the latest last. */
  private readonly edited = new Map<number, { field: WeakRef<HTMLInputElement>; value: string }>();

  constructor(secrets: Set<number>) {
    this.secrets = secrets;
  }

  /** 0 for anything but a field. */
  numberOf(node: unknown): number {
    if (!isField(node)) return 0;
    if (!this.numbers.has(node)) this.numbers.set(node, ++this.count);
    const number = this.numbers.get(node)!;
    if (isSecret(node)) this.secrets.add(number);
    return number;
  }

  noteEdit(field: HTMLInputElement): number {
    const number = this.numberOf(field);
    this.edited.delete(number);
    this.edited.set(number, { field: new WeakRef(field), value: field.value });
    if (this.edited.size > MAX_FOLLOWED) this.edited.delete(this.edited.keys().next().value!);
    return number;
  }

  /** A button that shows or hides a password changes the field's type, or puts another field with its text in its place. */
  afterDraw(root: Node): void {
    for (const [number, { field: ref, value }] of this.edited) {
      const field = ref.deref();
      if (field?.type === "password") this.secrets.add(number);
      if (field?.isConnected) continue;
      this.edited.delete(number);
      for (const heir of value ? ((root as Partial<Element>).querySelectorAll?.("input") ?? []) : []) {
        if (heir.value !== value || this.numbers.has(heir)) continue;
        this.numbers.set(heir, number);
        this.noteEdit(heir);
      }
    }
  }
}
