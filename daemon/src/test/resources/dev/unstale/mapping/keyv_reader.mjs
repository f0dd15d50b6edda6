// Reads a price through each way of making a Keyv. Takes the cache's URL and the true price.
import KeyvRedis, { createKeyv } from "@keyv/redis";
import Keyv from "keyv";

const [url, price] = process.argv.slice(2);
const caches = [new Keyv(new KeyvRedis(url)), createKeyv(url, { namespace: "shop" }), createKeyv(url)];
const seen = [];
for (const keyv of caches) {
  if ((await keyv.get("product:7")) === undefined) {
    await keyv.set("product:7", price);
  }
  seen.push(await keyv.get("product:7"));
  await keyv.disconnect();
}
console.log(seen.join(" "));
