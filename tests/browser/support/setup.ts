import { serve } from "./server";

export default async function setup() {
  const site = await serve("dist");
  process.env.IRLENS_URL = site.url;
  return site.close;
}
