# yaml-language-server: $schema=../mappings.schema.json
#
# Next.js 16, with the redis-strings handler of @fortedigital/nextjs-cache-handler 3.3.
#
#   fetch(url, { next: { tags: [`product:${id}`] } })
#
# The handler drops an entry that is older than the time recorded for one of its tags. Use it
# without an in-process handler in front, which would not look at those times.

# The handler's keyPrefix.
prefix: ""

tables:
  products:
    stamp:
      - { key: __revalidated_tags__, field: "product:${id}" }
      # What revalidatePath("/products/kettle") records.
      - { key: __revalidated_tags__, field: "_N_T_/products/${slug}" }
    # The handler treats an entry that is missing from this hash as a miss.
    reset: { unlink: __sharedTags__ }

examples:
  - name: a rename stamps the tag and both paths
    table: products
    before: { id: 7, slug: kettle }
    after: { slug: steel-kettle }
    expect:
      stamp:
        - { key: __revalidated_tags__, field: "product:7" }
        - { key: __revalidated_tags__, field: "_N_T_/products/kettle" }
        - { key: __revalidated_tags__, field: "_N_T_/products/steel-kettle" }
