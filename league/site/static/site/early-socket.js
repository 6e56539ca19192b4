// Opens the game's WebSocket while the page's other files download. `TableSocket` takes it over.
// It is inlined as a classic script, so that it runs before the document is parsed.

{
  const url = new URL(`${document.currentScript.dataset.path}?after=0`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const [socket, frames] = [new WebSocket(url), []];
  socket.onmessage = ({ data }) => frames.push({ data, receivedAt: Date.now() });
  window.earlyConnection = { socket, frames };
  // The first use of `Intl` loads the locale's data, which is slow, so it also overlaps the downloads.
  setTimeout(() => new Intl.ListFormat(document.documentElement.lang));
}
