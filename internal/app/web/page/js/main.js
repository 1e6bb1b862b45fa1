// Starts the page: the controls work at once, and the results are the first thing fetched.

import { allowCalls } from "./api.js";
import { startBar } from "./bar.js";
import { startChips } from "./chips.js";
import { connect, firstLook, followCollection, loadStatus, progress, watchCollection } from "./collection.js";
import { startDetail } from "./detail.js";
import { startDuplicates } from "./duplicates.js";
import { startExamples } from "./examples.js";
import { startFacets } from "./facets.js";
import { startFilters } from "./filters.js";
import { startFolders } from "./folders.js";
import { startFrame } from "./frame.js";
import { startMethods } from "./methods.js";
import { startOrder } from "./order.js";
import { startOverview } from "./overview.js";
import { parseText, startParts } from "./parts.js";
import { startPicker } from "./picker.js";
import { startPointing } from "./pointing.js";
import { shownFeed, startResults } from "./results.js";
import { startSelection } from "./selection.js";
import { leaveOutForeignPictures, startSession } from "./session.js";
import { startSketch } from "./sketch.js";
import { startSkipped } from "./skipped.js";
import { startSwatches } from "./swatches.js";
import { startTagger } from "./tagger.js";
import { startTextbox } from "./textbox.js";
import { startTools } from "./tools.js";

startSession();
startFrame();
startTools();
startSwatches();
startPicker();
startSketch();
startDetail();
startPointing();
startOrder();
startParts();
startOverview();
startTextbox();
startBar();
startChips();
startExamples();
startFilters();
startFacets();
startSelection(shownFeed);
startTagger();
startSkipped();
startFolders();
startMethods();
loadStatus();

await Promise.all([connect(), firstLook()]);
if (!progress) await firstLook(); // The first look had no good token yet.
leaveOutForeignPictures();
startResults();
startDuplicates();
setTimeout(allowCalls); // The search goes out before the other calls.
watchCollection(parseText);
watchCollection(loadStatus);
followCollection();
