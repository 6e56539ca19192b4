// The table page's entry point.

import { pageData } from "../board.js";
import { bindControls } from "./controls.js";
import { Table } from "./table.js";

bindControls(new Table(pageData));
