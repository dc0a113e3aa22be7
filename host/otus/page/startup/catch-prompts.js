// Offers the page's calls for the browser's own prompts to Otus's world, which takes them only while
// an agent is acting. A print dialog would stop the page, so that one is then not opened.

/** @param {string} signal the event that Otus's world listens for */
export function catchPrompts(signal) {
  /** Whether a listener took it. @param {string} type @param {string} [detail] */
  const offer = (type, detail = "") =>
    !dispatchEvent(new CustomEvent(type, { detail, cancelable: true }));
  if (offer(`${signal}-kept`)) return;
  addEventListener(`${signal}-kept`, (event) => event.preventDefault());

  /** @param {Function} real @param {(call: () => any, given: any[]) => unknown} around */
  const wrapped = (real, around) =>
    new Proxy(real, {
      apply: (_, self, given) => around(() => Reflect.apply(real, self, given), given),
    });
  /** @param {any} owner @param {string} name @param {Parameters<typeof wrapped>[1]} around */
  const wrap = (owner, name, around) => {
    if (owner?.[name]) owner[name] = wrapped(owner[name], around);
  };
  /** @param {any} owner @param {string} name @param {(given: any[]) => string} permissionFor */
  const announce = (owner, name, permissionFor) =>
    wrap(owner, name, (call, given) => {
      offer(signal, permissionFor(given));
      return call();
    });

  const seen = new WeakSet();
  /** @param {Window | null} view */
  const catchPrint = (view) => {
    // Only a window of this origin has a prototype to show.
    if (view && Object.getPrototypeOf(view) && !seen.has(view.document)) {
      seen.add(view.document);
      wrap(view, "print", (call) => (offer(signal, "print") ? undefined : call()));
    }
    return view;
  };
  catchPrint(window);
  // Print libraries write into a frame or a window of their own.
  wrap(window, "open", (call) => catchPrint(call()));
  const frames = HTMLIFrameElement.prototype;
  const get = Object.getOwnPropertyDescriptor(frames, "contentWindow")?.get;
  const ofFrame = /** @type {any} */ (get && wrapped(get, (call) => catchPrint(call())));
  if (ofFrame) Object.defineProperty(frames, "contentWindow", { get: ofFrame });

  for (const name of ["getCurrentPosition", "watchPosition"])
    announce(self.Geolocation?.prototype, name, () => "geolocation");
  announce(self.Notification, "requestPermission", () => "notifications");
  announce(self.MediaDevices?.prototype, "getUserMedia", ([wanted]) =>
    wanted?.video ? "camera" : "microphone",
  );
}
