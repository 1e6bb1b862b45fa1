// Starts the page: the controls work at once, and the results are the first thing fetched.

import { allowCalls, call, doWithout } from "./api.js";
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
startDetail();
startParts();
startOverview();
startTextbox();
startBar();
startChips();
startExamples();
startFilters();
startSkipped();
const status = call("status").catch(doWithout);
startFolders(status);
startMethods(status);

await Promise.all([connect(), firstLook()]);
startResults();
setTimeout(allowCalls); // The search goes out before the other calls.
watchCollection(parseText);
followCollection();
