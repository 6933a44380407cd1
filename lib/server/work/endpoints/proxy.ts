import { Agent, EnvHttpProxyAgent, type Dispatcher } from "undici";

const direct = new Agent();
let proxied: { through: string; agent: Dispatcher } | undefined;

/** An https address is reached through `HTTPS_PROXY`, unless `NO_PROXY` names it. Plain http never is. */
export function dispatcherFor(url: string): Dispatcher {
  const through = process.env.https_proxy || process.env.HTTPS_PROXY;
  if (!through || !url.startsWith("https:")) return direct;
  // The value may hold a password, so it is not quoted.
  if (!/^https?:\/\//i.test(through) || !URL.canParse(through))
    throw new Error("HTTPS_PROXY must be an address such as http://proxy.example:3128");
  if (proxied?.through !== through)
    proxied = { through, agent: new EnvHttpProxyAgent({ httpProxy: "", httpsProxy: through }) };
  return proxied.agent;
}
