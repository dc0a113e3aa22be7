// The Copy buttons of the page that `otus install` opens.

for (const button of document.querySelectorAll("button")) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? "");
    button.textContent = "Copied";
  });
  button.addEventListener("blur", () => {
    button.textContent = label;
  });
}
