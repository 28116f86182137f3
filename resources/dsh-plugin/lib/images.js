// DSH keeps a picture in its attachment store, and sends it only to a model that can see.
const NOT_SHOWN = "The picture is not shown here";

async function modelSees(ctx, { agent, signal }) {
  const chosen = { ...agent?.options, ...agent?.session.requestHeader?.()?.config };
  const model = await ctx.get("llm")?.resolveModelInfo(chosen.provider, chosen.model, signal);
  return Boolean(model?.inputModalities?.includes("image"));
}

// MCP's content as DSH's: each picture becomes an attachment, or else a line says why not. The
// card shows the `pictures` whether the model sees them or not.
export async function withAttachments(ctx, exec, parts) {
  const images = parts.filter((part) => part.type === "image");
  const words = parts.filter((part) => part.type !== "image");
  const without = (why) => [...words, { type: "text", text: `${NOT_SHOWN}: ${why}.` }];
  if (!images.length) return { content: words, pictures: [] };
  try {
    const decoded = images.map(({ data, mimeType }) => ({ data: Buffer.from(data, "base64"), mediaType: mimeType }));
    const pictures = await ctx.get("attachments").saveImages(decoded);
    const shown = [...words, ...pictures.map((attachment) => ({ type: "image", attachment }))];
    return { content: (await modelSees(ctx, exec)) ? shown : without("this model takes no images"), pictures };
  } catch (error) {
    return { content: without(`DSH did not take it (${error.message})`), pictures: [] };
  }
}

export async function pictureUrl(ctx, attachment) {
  const { ref, data } = await ctx.get("attachments").readImage(attachment);
  return `data:${ref.mediaType};base64,${Buffer.from(data).toString("base64")}`;
}
