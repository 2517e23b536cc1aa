import { render } from "preact";
import { App } from "./shell/App";
import { startCatalog } from "./state/catalog";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/runs.css";
import "./styles/charts.css";
import "./styles/compare.css";
import "./styles/media.css";
import "./styles/hparams.css";
import "./styles/graph.css";
import "./styles/profile.css";

startCatalog();
render(<App />, document.body);
