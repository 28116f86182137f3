// DSH keeps a picture in its attachment store, and sends it only to a model that can see.
const NOT_SHOWN = "The picture is not shown here";

async function modelSees(ctx, { agent, signal }) {
  const chosen = { ...agent?.options, ...agent?.session.requestHeader?.()?.config };
  const model = await ctx.get("llm")?.resolveModelInfo(chosen.provider, chosen.model, signal);
  return Boolean(model?.inputModalities?.includes("image"));
}

// MCP's content as DSH's: each picture becomes an attachment, or else a line says why not.
export async function withAttachments(ctx, exec, content) {
  const pictures = content.filter((part) => part.type === "image");
  const words = content.filter((part) => part.type !== "image");
  if (!pictures.length) return words;
  try {
    if (!(await modelSees(ctx, exec))) return [...words, { type: "text", text: `${NOT_SHOWN}: this model takes no images.` }];
    const decoded = pictures.map(({ data, mimeType }) => ({ data: Buffer.from(data, "base64"), mediaType: mimeType }));
    const stored = await ctx.get("attachments").saveImages(decoded);
    return [...words, ...stored.map((attachment) => ({ type: "image", attachment }))];
  } catch (error) {
    return [...words, { type: "text", text: `${NOT_SHOWN}: DSH did not take it (${error.message}).` }];
  }
}
