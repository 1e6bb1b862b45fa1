// Starts the page: the results first, then the controls around them.

import { call, doWithout } from "./api.js";
import { startBar } from "./bar.js";
import { startChips } from "./chips.js";
import { connect, firstLook, followCollection, watchCollection } from "./collection.js";
import { startDetail } from "./detail.js";
import { startExamples } from "./examples.js";
import { startFilters } from "./filters.js";
import { startFolders } from "./folders.js";
import { startFrame } from "./frame.js";
import { startMethods } from "./methods.js";
import { startOverview } from "./overview.js";
import { parseText, startParts } from "./parts.js";
import { startPicker } from "./picker.js";
import { startResults } from "./results.js";
import { startSession } from "./session.js";
import { startSketch } from "./sketch.js";
import { startSkipped } from "./skipped.js";
import { startSwatches } from "./swatches.js";
import { startTextbox } from "./textbox.js";
import { startTools } from "./tools.js";

startSession();
startFrame();
startTools();
startSwatches();
startPicker();
startSketch();

await Promise.all([connect(), firstLook()]);
startResults();
await new Promise((resolve) => setTimeout(resolve)); // The search goes out before the other calls.
startDetail();
startParts();
startOverview();
startTextbox();
startBar();
startChips();
startExamples();
startFilters();
startSkipped();
watchCollection(parseText);
followCollection();

const status = await call("status").catch(doWithout);
startFolders(status);
startMethods(status);
