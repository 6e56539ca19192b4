// The scripts of every page.

import "../accounts/form-drafts.js";
import "../idempotency/keys.js";
