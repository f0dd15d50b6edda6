# yaml-language-server: $schema=../mappings.schema.json
#
# Django 6.0 with its own RedisCache backend, or Django 3.2 with django-redis 5.2.
#
#   cache.get_or_set(f"product:{pk}", …)           :1:product:7
#   {% cache 600 sidebar product.id %}             :1:template.cache.sidebar.<md5 of "7:">
#   cache.get_or_set(f"gen:category:{pk}", seed)   :1:gen:category:1
#
# Django stores integers as plain text, so it can read a counter that the daemon raises.

# KEY_PREFIX (empty by default), a colon, VERSION and a colon.
prefix: ":1:"

tables:
  shop_product:
    unlink:
      - "product:${id}"
      # A fragment's key ends with the md5 of its arguments, each followed by a colon.
      - "template.cache.sidebar.${md5(id || ':')}"
    incr: "gen:category:${category_id}"

examples:
  - name: an entry, a template fragment and a counter
    table: shop_product
    before: { id: 7, category_id: 1, price: 19.99 }
    after: { price: 24.99 }
    expect:
      unlink:
        - ":1:product:7"
        - ":1:template.cache.sidebar.03a149245ce7dd9921af995e04819f39"
      incr: ":1:gen:category:1"
