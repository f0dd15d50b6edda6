package dev.unstale.bench.race;

/** The cached value. */
record Item(int id, int version, String slug, String name, String price, String status) {
  static Item of(int id, int version) {
    return new Item(id, version, "product-" + id, "Product number " + id, "19.99", "published");
  }

  Item named(String text) {
    return new Item(id, version, slug, text, price, status);
  }
}
