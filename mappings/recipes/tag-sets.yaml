# yaml-language-server: $schema=../mappings.schema.json
#
# Tag sets: whoever stores an entry also adds its key to a set for each thing that it shows, with
# SADD "tag:product:7" "page:home". A purge removes the members of a set and their keys.

tables:
  products:
    purge:
      - "tag:product:${id}"
      - "tag:brand:${brand_id}"
      - "tag:label:${unnest(labels)}"

  # A review shows on the pages of its product's brand, which only the products table knows.
  reviews:
    lookup: SELECT brand_id FROM products WHERE id = :product_id
    purge: "tag:brand:${brand_id}"

examples:
  - name: the old and the new labels are purged
    table: products
    before: { id: 7, brand_id: 3, labels: [sale, steel] }
    after: { labels: [steel, new] }
    expect:
      purge: ["tag:product:7", "tag:brand:3", "tag:label:sale", "tag:label:steel", "tag:label:new"]

  - name: a review reaches its brand
    table: reviews
    after: { product_id: 7 }
    lookup: { given: { product_id: 7 }, rows: [{ brand_id: 3 }] }
    expect:
      purge: "tag:brand:3"
