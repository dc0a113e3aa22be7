import { byId, dollars, element, invoices } from "./ledger.js";

// The frame loads as an empty shell and renders later, as real single-page apps do.
const RENDER_DELAY_MS = 600;

/** @param {string} name */
function showTemplate(name) {
  const template = /** @type {HTMLTemplateElement} */ (byId(name));
  byId("app").replaceChildren(template.content.cloneNode(true));
}

/** @param {string} id */
function typed(id) {
  return /** @type {HTMLInputElement} */ (byId(id)).value;
}

/** @param {(typeof invoices)[number]} invoice */
function rowOf({ number, customer, due, amount, status }) {
  const facts = [`INV-${number}`, customer, due, dollars(amount)];
  const badge = element("span", status);
  badge.className = `badge ${status.toLowerCase()}`;
  const link = element("a", "Download");
  link.setAttribute("download", `INV-${number}.txt`);
  link.setAttribute("href", URL.createObjectURL(new Blob([facts.join("\n")])));
  return element("tr", ...[...facts, badge, link].map((cell) => element("td", cell)));
}

function showRows() {
  const words = typed("search").trim().toLowerCase();
  const matching = invoices.filter(
    ({ number, customer, status }) =>
      `inv-${number} ${customer.toLowerCase()}`.includes(words) &&
      status.startsWith(typed("status")),
  );
  byId("rows").replaceChildren(...matching.map(rowOf));
}

function showList(notice = "") {
  showTemplate("list");
  byId("notice").textContent = notice;
  byId("search").oninput = showRows;
  byId("status").onchange = showRows;
  byId("new").onclick = showWizard;
  showRows();
}

function entered() {
  const data = new FormData(/** @type {HTMLFormElement} */ (byId("form")));
  return /** @type {Record<string, string>} */ (Object.fromEntries(data));
}

function showSummary() {
  const { customer, order, due, description, hours, rate, timesheet } = entered();
  const lines = {
    Customer: customer,
    "Purchase order": order || "None",
    Due: due,
    Work: `${description}, ${hours} h at ${dollars(Number(rate))}`,
    Timesheet: timesheet ? "Included" : "Not included",
    Total: dollars(Number(hours) * Number(rate)),
  };
  const pairs = Object.entries(lines).flatMap(([name, value]) => [
    element("dt", name),
    element("dd", value),
  ]);
  byId("summary").replaceChildren(...pairs);
}

/** @param {number} current */
function showStep(current) {
  const steps = [...document.querySelectorAll("fieldset")];
  const isLast = current === steps.length - 1;
  steps.forEach((step, index) => {
    step.hidden = index !== current;
    byId("progress").children[index].ariaCurrent = index === current ? "step" : null;
  });
  byId("next").hidden = isLast;
  byId("send").hidden = !isLast;
  byId("problem").textContent = "";
  if (isLast) showSummary();

  const advance = () => {
    const field = /** @type {HTMLInputElement | null} */ (steps[current].querySelector(":invalid"));
    if (!field) return showStep(current + 1);
    const label = field.closest("label")?.firstChild?.textContent?.trim();
    byId("problem").textContent = `${label}: ${field.validationMessage}`;
  };
  byId("back").onclick = () => (current ? showStep(current - 1) : showList());
  byId("next").onclick = advance;
  byId("form").onsubmit = (event) => {
    event.preventDefault();
    if (isLast) send();
    else advance();
  };
}

async function send() {
  const fields = entered();
  await fetch("/invoices", { method: "POST", body: new URLSearchParams(fields) });
  const { customer, due, hours, rate } = fields;
  const number = invoices[0].number + 1;
  invoices.unshift({ number, customer, due, amount: Number(hours) * Number(rate), status: "Open" });
  showList(`INV-${number} was sent to ${customer}.`);
}

function showWizard() {
  showTemplate("wizard");
  const customers = [...new Set(invoices.map((invoice) => invoice.customer))].sort();
  byId("customer").append(...customers.map((name) => new Option(name)));
  showStep(0);
}

setTimeout(() => showList(), RENDER_DELAY_MS);
