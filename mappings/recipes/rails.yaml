# yaml-language-server: $schema=../mappings.schema.json
#
# Rails 8, with :redis_cache_store, for Rails.cache.fetch(record).
#
# The keys of view fragments hold a digest of the template, which no row can supply. If the store
# has a namespace, give it and a colon as "prefix".

tables:
  # With cache_versioning, the default since Rails 5.2, the version is inside the entry.
  products:
    unlink: "products/${id}"

  # Without it, updated_at is in the key, in UTC with microseconds.
  articles:
    unlink: "articles/${id}-${to_char(updated_at, 'YYYYMMDDHH24MISSUS')}"

examples:
  - name: update_all does not touch updated_at, and is still caught
    table: products
    before: { id: 7, price: 19.99 }
    after: { price: 24.99 }
    expect:
      unlink: "products/7"

  - name: the timestamp keeps its trailing zeros
    table: articles
    types: { updated_at: timestamp }
    before: { id: 7, updated_at: "2026-01-02 03:04:05.12" }
    expect:
      unlink: "articles/7-20260102030405120000"
