// Quill keeps a model of its own, and draws the document from it.
import "quill/dist/quill.snow.css";
import Quill from "quill";

const quill = new Quill("main", { theme: "snow" });
quill.root.ariaLabel = "Message";
quill.setText("An old draft\nin two lines\n");
document.querySelector("#report").onclick = () => hit(quill.getContents().ops);
