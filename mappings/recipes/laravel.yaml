# yaml-language-server: $schema=../mappings.schema.json
#
# Laravel 12, with the redis cache store. It uses database 1: --cache redis://host:6379/1
#
#   Cache::remember("product:$id", …)
#   Cache::tags(["category:$id"])->remember(…)

# REDIS_PREFIX, then CACHE_PREFIX. Both start with the application's name by default.
prefix: &prefix "laravel-database-laravel-cache-"

tables:
  products:
    unlink: "product:${id}"
    # A tag is a sorted set whose members are keys without the prefix.
    purge: { key: "tag:category:${category_id}:entries", member_prefix: *prefix }

examples:
  - name: an entry and a tag
    table: products
    after: { id: 7, category_id: 1 }
    expect:
      unlink: "laravel-database-laravel-cache-product:7"
      purge:
        key: "laravel-database-laravel-cache-tag:category:1:entries"
        member_prefix: "laravel-database-laravel-cache-"
