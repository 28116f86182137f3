// Serves DSH's own web_search and web_fetch. DSH has no fallback between providers, so it is here.
import { callerOf } from "./tools.js";
import { abortError, failure, request } from "./tray.js";
import { settings } from "./usage.js";

const ID = "websift";
// DSH stops a search at 60 s and a fetch at 30 s; ending sooner leaves time to say why.
const LIMIT_MS = { search: 55_000, fetch: 27_000 };
const FIRST_TRY_SHARE = 0.4;
const ORDER_TIMEOUT_MS = 3_000;

const within = (ms, signal) => AbortSignal.any([AbortSignal.timeout(Math.max(1, Math.round(ms))), signal].filter(Boolean));

function provider(ctx, kind, formerId) {
  async function official(query, signal) {
    const id = (kind === "search" && settings().officialProviderId) || formerId;
    const own = id === ID ? undefined : ctx.web[`${kind}Providers`]?.get(id);
    if (!own?.available()) throw failure("own_provider_missing", { kind, id });
    return own[kind](query, signal);
  }

  async function serve(query, signal) {
    const deadline = Date.now() + LIMIT_MS[kind];
    const _meta = callerOf(ctx, ctx.get("agents")?.currentInitiator()?.session);
    if (_meta.usage === "off") throw failure("web_off"); // For callers other than DSH's two tools.
    const app = (start) => {
      const timeoutMs = deadline - Date.now();
      return request(`web/${kind}`, { ...query, timeoutMs, _meta }, { signal, start });
    };
    // With the app down, DSH's own provider answers; only if that fails is the app started.
    const { order } = await request("web/order", { kind, _meta }, { signal: within(ORDER_TIMEOUT_MS, signal), start: false }).catch(
      () => ({ order: ["official", "app"] }),
    );
    if (signal?.aborted) throw abortError(signal);
    if (order[0] === "app") {
      return app(false).catch((error) => (error.answered || signal?.aborted ? Promise.reject(error) : official(query, signal)));
    }
    if (order.length === 1) return official(query, signal);
    try {
      return await official(query, within(LIMIT_MS[kind] * FIRST_TRY_SHARE, signal));
    } catch (first) {
      if (signal?.aborted) throw abortError(signal);
      return app(true).catch((second) => Promise.reject(new Error(`${first.message}\n${second.message}`)));
    }
  }

  return { id: ID, available: () => true, [kind]: serve };
}

// `serves` names, for each kind that `connect` gave to us, the provider that had it before.
export function offerProviders(ctx, serves = {}) {
  if (serves.search) ctx.web.registerSearchProvider(provider(ctx, "search", serves.search));
  if (serves.fetch) ctx.web.registerFetchProvider(provider(ctx, "fetch", serves.fetch));
}
