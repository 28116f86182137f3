// Runs in the page's own world. It lets probe.js ask whether a timer is about to fire,
// which is how a page that looks finished announces that it is not.
(() => {
  const due = new Map();
  // Each step starts a new round. A timer belongs to the round of the timer that set it, so that
  // a clock that was ticking before the step is not taken for the step's own work.
  let round = 0;
  let runningRound = null;
  const watch = (name, repeats, isFrame) => {
    window[name] = new Proxy(window[name], {
      apply(start, self, [handler, delay, ...rest]) {
        if (typeof handler !== "function") return Reflect.apply(start, self, [handler, delay]);
        const own = runningRound ?? round;
        // Widgets open over several frames, but a page that merely loads may draw for ever.
        const key = () => (isFrame ? -id : id);
        const schedule = () => own === round && (round || !isFrame) && due.set(key(), performance.now() + (Number(delay) || 0));
        const id = Reflect.apply(start, self, [
          function (...args) {
            if (repeats) schedule();
            else due.delete(key());
            runningRound = own;
            try {
              return Reflect.apply(handler, this, args);
            } finally {
              runningRound = null;
            }
          },
          delay,
          ...rest,
        ]);
        schedule();
        return id;
      },
    });
  };
  addEventListener("SIGNAL-round", () => (round++, due.clear()));
  watch("setTimeout", false);
  watch("setInterval", true);
  watch("requestAnimationFrame", false, true);
  for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame"]) {
    window[name] = new Proxy(window[name], {
      apply: (clear, self, args) => (due.delete(name === "cancelAnimationFrame" ? -args[0] : args[0]), Reflect.apply(clear, self, args)),
    });
  }
  addEventListener("SIGNAL", (event) => {
    const detail = Math.min(...[...due.values()].slice(0, 1000)) - performance.now();
    dispatchEvent(new CustomEvent("SIGNAL-reply", { detail }));
  });
})();
