// Swagger UI's own page starts it from an inline script, which our policy forbids.
const domNode = document.getElementById("reference");
// Swagger UI nests a link in each operation's button, which screen readers cannot present. The button sets the same URL.
const plainPathsPlugin = () => ({ components: { DeepLink: ({ text }) => text } });
window.SwaggerUIBundle({
  domNode,
  url: domNode.dataset.document,
  deepLinking: true,
  validatorUrl: null,
  plugins: [plainPathsPlugin],
});
