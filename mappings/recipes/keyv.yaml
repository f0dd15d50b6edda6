# yaml-language-server: $schema=../mappings.schema.json
#
# Keyv 5.6 with @keyv/redis 5.1, for keyv.get(`product:${id}`).
#
# The prefix depends on how the instance was made:
#
#   new Keyv(new KeyvRedis(url))             "keyv::keyv:"
#   createKeyv(url, { namespace: "shop" })   "shop::"
#   createKeyv(url)                          ""
#
# Keep the one that you use.
prefix: ["keyv::keyv:", "shop::", ""]

tables:
  products:
    unlink: "product:${id}"

examples:
  - name: an insert drops a cached miss
    table: products
    after: { id: 7 }
    expect:
      unlink: ["keyv::keyv:product:7", "shop::product:7", "product:7"]
