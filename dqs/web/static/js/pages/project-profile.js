// A file is profiled when its profile is first looked at.

import "../actions.js";

document.getElementById("first-profile")?.click();
