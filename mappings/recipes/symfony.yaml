# yaml-language-server: $schema=../mappings.schema.json
#
# Symfony 7.3 and later, with RedisTagAwareAdapter.
#
#   $cache->get("product-$id", …)
#   $item->tag("category-$id")

# The pool's namespace and a colon. The framework derives one from a hash unless the pool's
# "namespace" is set, so look at a live key.
prefix: "app:"

tables:
  products:
    unlink: "product-${id}"
    # A tag is a set of whole keys. Its name holds two control bytes, which need double quotes.
    purge: "\x01tags\x01category-${category_id}"

examples:
  - name: an item and a tag
    table: products
    after: { id: 7, category_id: 1 }
    expect:
      unlink: "app:product-7"
      purge: "app:\x01tags\x01category-1"
