// AG Grid draws only the rows in view, reuses them, and edits cells in place.
import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
const main = document.querySelector("main");
main.style.height = "400px";
createGrid(main, {
  columnDefs: [{ field: "part" }, { field: "stock", editable: true }],
  rowData: Array.from({ length: 400 }, (_, n) => ({ part: `Part ${n}`, stock: 1000 + n })),
  rowSelection: { mode: "multiRow" },
  onCellValueChanged: ({ data }) => hit(data),
  onRowSelected: ({ data }) => hit(data.part),
});
