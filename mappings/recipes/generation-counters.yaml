# yaml-language-server: $schema=../mappings.schema.json
#
# Generation counters: for lists and searches, whose keys no row can name. A reader gets the counter
# first and puts it in the key, as in "list:category:1:g<counter>:page:2". Raising the counter
# abandons every such entry at once, so give the entries a TTL.
#
# A reader that finds no counter must not assume 0 or 1, since entries from an earlier time may have
# that generation. It should SET NX the counter to the time in microseconds, as the daemon does.

tables:
  products:
    changed: [name, price]
    when: status = 'published'
    incr: "gen:category:${category_id}"
    ttl: 30d

examples:
  - name: a move bumps both categories
    table: products
    before: &kettle { category_id: 1, name: Kettle, price: 19.99, status: published, views: 0 }
    after: { category_id: 2 }
    expect:
      incr: ["gen:category:1", "gen:category:2"]

  - name: unpublishing counts
    table: products
    before: *kettle
    after: { status: draft }
    expect:
      incr: "gen:category:1"

  - name: a column that the lists do not show changes nothing
    table: products
    before: *kettle
    after: { views: 1 }
    expect: nothing
