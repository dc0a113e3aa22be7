// Holds a port to the service worker. When the worker stops, connecting again starts it.

const PAUSE_MS = 250; // a worker that cannot start must not be called in a tight loop

function watch() {
  chrome.runtime.connect({ name: "sentinel" }).onDisconnect.addListener(() => {
    void chrome.runtime.lastError; // reading it keeps Chrome from logging it
    setTimeout(watch, PAUSE_MS);
  });
}

watch();
