/** What the shell and the app share. */

/** @type {[number, string, string, number, string][]} */
const rows = [
  [1047, "Juniper Labs", "2027-02-12", 2150, "Open"],
  [1046, "Tidewater Print", "2027-02-03", 480.5, "Open"],
  [1045, "Copperleaf Cafe", "2027-01-22", 1325, "Paid"],
  [1044, "Alder Mill Supply", "2026-12-18", 3960, "Overdue"],
  [1043, "Juniper Labs", "2026-12-11", 875.25, "Paid"],
  [1042, "Moss Lane Books", "2026-11-30", 640, "Overdue"],
  [1041, "Tidewater Print", "2026-11-20", 5400, "Paid"],
];

export const invoices = rows.map(([number, customer, due, amount, status]) => ({
  number,
  customer,
  due,
  amount,
  status,
}));

/** @param {number} amount */
export function dollars(amount) {
  return amount.toLocaleString("en-US", { style: "currency", currency: "USD" });
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {...(string | Node)} content
 */
export function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}
