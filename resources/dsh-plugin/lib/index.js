// Websift Tray's plugin for DeepSeek Harness: the host half.
import { attachFailedCards } from "./cards.js";
import { offerProviders } from "./providers.js";
import { offerRoutes } from "./routes.js";
import { guidance, offerTools } from "./tools.js";
import { obeySwitch } from "./usage.js";

export const name = "websift-tray";
export const inject = ["tools", "systemPrompt"];

export function apply(ctx, config) {
  const offered = offerTools(ctx);
  const text = ({ scope }) => guidance((tool) => offered.has(tool) && ctx.tools.get(tool, scope));
  ctx.systemPrompt.section({ name: "websift-tray", order: 120, interpolate: false, text });
  obeySwitch(ctx, offered);
  attachFailedCards(ctx);
  ctx.inject(["connection"], offerRoutes);
  ctx.inject(["web"], (scope) => offerProviders(scope, config?.serves));
}
