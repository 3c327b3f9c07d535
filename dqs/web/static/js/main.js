// The server renders every page. These modules send a steward's edits to the API and show the page
// afresh, in place. A template asks for what it needs with attributes, which each module lists.
// They listen on the document, so they also serve the elements that a refresh adds.

import "./double-clicks.js";
import "./actions.js";
import "./completion.js";
import "./dialogs.js";
import "./fields.js";
import "./navigation.js";
import "./polling.js";
import "./row-keys.js";
import "./selection.js";
