# The mappings of the demo shop, whose tables are in demo/schema.sql.
# Each rule runs on the old row and on the new row.
tables:
  products:
    # The product itself. A change of version removes the old key and the new one.
    - name: product
      unlink: "product:${id}:v${version}"
      # Looks at some changed keys again, and compares the cached JSON with the row.
      audit:
        key: "product:${id}:v${version}"
        fields: { name: name, price: price }
        after: 3s

    # Readers put the counter's value into the key of each list that they cache, so one bump
    # retires every page and sort order. Moving a product bumps both categories.
    - name: category-lists
      incr: "gen:category:${category_id}"

  categories:
    unlink: "category:${id}"
