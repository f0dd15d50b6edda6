# yaml-language-server: $schema=../mappings.schema.json
#
# Tag timestamps: each entry records when its computation began, and its tags. A reader gets the
# stamps of those tags, and "stamp:all", and treats the entry as stale if one is not older than it.
# Invalidation costs one write, however many entries carry the tag.

tables:
  products:
    stamp:
      - "stamp:product:${id}"
      - "stamp:category:${category_id}"
    # Longer than any entry lives, or an expired stamp would revive an entry.
    ttl: 7d
    # A sweep cannot find a stamp that was never written, so readers check this one too.
    reset: { stamp: "stamp:all" }

examples:
  - name: a move stamps the product and both categories
    table: products
    before: { id: 7, category_id: 1 }
    after: { category_id: 2 }
    expect:
      stamp: ["stamp:product:7", "stamp:category:1", "stamp:category:2"]
