// Repairs two accessibility faults in the markup of Django's admin.

const searchHeading = document.getElementById("changelist-search-form");
document.getElementById("searchbar")?.setAttribute("aria-label", searchHeading.textContent);
// SelectFilter2.js creates these icons in its own, earlier `load` listener. `aria-label` needs a role.
addEventListener("load", () => {
  for (const icon of document.querySelectorAll("span.help-tooltip[aria-label]")) icon.role = "img";
});
