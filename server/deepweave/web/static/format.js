// Numbers, amounts and names as people read them.

const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });
const amounts = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 6 });
const times = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const SOURCE = "dw:source";

export const number = (value) => numbers.format(value);
export const count = (total, one, many = `${one}s`) => `${number(total)} ${total === 1 ? one : many}`;
export const time = (iso) => iso && times.format(new Date(iso));
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "listPrice" becomes "List price". */
export function label(name) {
  if (name.startsWith("dw:")) return sentence(name.slice("dw:".length));
  if (/^(isbn|gtin|vin|sku|url)$/.test(name)) return name.toUpperCase();
  return sentence(
    name.replace(/(?<=\p{Ll})\p{Lu}/gu, (letter) => ` ${letter.toLowerCase()}`).replace(/[_-]/g, " "),
  );
}

export function money(amount, currency) {
  const usual = /^[A-Z]{3}$/.test(currency) && new Intl.NumberFormat("en", { style: "currency", currency });
  return usual && usual.resolvedOptions().maximumFractionDigits === 0
    ? number(amount)
    : amounts.format(amount);
}

export function typed(value, kind, unit) {
  if (Array.isArray(value)) return value.map((each) => typed(each, kind, unit)).join("; ");
  if (kind === "money") return money(value, unit);
  if (kind === "percent") return `${number(value)}%`;
  if (kind === "time") return value.replace(/^(\d\d:\d\d):00$/, "$1");
  if (kind === "duration") return value.replace(/[PT]/g, "").replace(/[A-Z]/g, "$& ").toLowerCase().trim();
  return typeof value === "number" && kind !== "year" ? number(value) : String(value);
}
