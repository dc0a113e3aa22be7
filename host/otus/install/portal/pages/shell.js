import { byId, dollars, invoices } from "./ledger.js";

/** @param {(status: string) => boolean} counts */
function total(counts) {
  const chosen = invoices.filter((invoice) => counts(invoice.status));
  return dollars(chosen.reduce((sum, invoice) => sum + invoice.amount, 0));
}

function showPage() {
  const links = [...document.querySelectorAll("a")];
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    byId(link.hash.slice(1)).hidden = link !== current;
  }
  const holder = byId("invoices");
  if (!holder.hidden && !holder.firstChild) {
    const frame = document.createElement("iframe");
    frame.title = "Billing app";
    frame.src = `http://127.0.0.1:${location.port}/invoices.html`;
    holder.append(frame);
  }
}

byId("outstanding").textContent = total((status) => status !== "Paid");
byId("overdue").textContent = total((status) => status === "Overdue");
byId("paid").textContent = total((status) => status === "Paid");
addEventListener("hashchange", showPage);
showPage();
