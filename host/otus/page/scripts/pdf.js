// A document that is a PDF. Chrome's viewer is out of reach, so the file is asked for again.
import { Problem } from "./dispatch.js";

const MAX_PDF_MEGABYTES = 30;

/** @type {File | null} */
let pdfFile = null;

export function isPdf() {
  return document.contentType === "application/pdf";
}

/** From the browser's cache where it can be, and never from another origin. */
async function fetchPdf() {
  const response = await fetch(location.href, { cache: "force-cache", mode: "same-origin" }).catch(
    () => null,
  );
  const tooLarge = new Problem(
    "too_large",
    `The PDF is larger than ${MAX_PDF_MEGABYTES} MB. Ask the person to save it.`,
  );
  if (Number(response?.headers.get("content-length")) > MAX_PDF_MEGABYTES * 1e6) throw tooLarge;
  const content = response?.ok ? await response.blob() : new Blob();
  if (content.size > MAX_PDF_MEGABYTES * 1e6) throw tooLarge;
  if (!(await content.slice(0, 1024).text()).includes("%PDF-")) {
    const cause = "The site gave this PDF only once, so Otus cannot get at the file.";
    throw new Problem("unsupported", `${cause} It must be saved by hand.`, {
      name: "browser_screenshot",
      to: "see it",
    });
  }
  const name = pdfNameOf(response?.headers.get("content-disposition") ?? "");
  return new File([content], name, { type: "application/pdf" });
}

/** @param {string} disposition */
function pdfNameOf(disposition) {
  const given =
    /filename\*=[^']*'[^']*'([^;]+)/i.exec(disposition) ?? /filename="?([^";]+)/i.exec(disposition);
  const written = given?.[1] ?? location.pathname.split("/").at(-1) ?? "";
  const name = new URLSearchParams(`name=${written.replace(/[+&]/g, encodeURIComponent)}`).get(
    "name",
  );
  return name?.replace(/\.pdf$/i, "") ?? "";
}

/** The file, in base64. @returns {Promise<string>} */
export async function pdfContent() {
  pdfFile ??= await fetchPdf();
  const reader = new FileReader();
  reader.readAsDataURL(pdfFile);
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return `${reader.result}`.split(",")[1];
}

export async function pdfName() {
  pdfFile ??= await fetchPdf();
  return pdfFile.name;
}
