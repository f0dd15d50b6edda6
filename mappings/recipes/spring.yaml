# yaml-language-server: $schema=../mappings.schema.json
#
# Spring Cache, with Spring Framework 6.2 and Spring Data Redis 3.5's RedisCacheManager.
#
#   @Cacheable("products") Product find(long id)               products::7
#   @Cacheable("titles")   String title(long id, String lang)  titles::SimpleKey [7, en]
#   @Cacheable("featured") List<Product> featured()            featured::SimpleKey []
#
# If you set spring.cache.redis.key-prefix, give the same text as "prefix".

tables:
  products:
    unlink:
      - "products::${id}"
      - "featured::SimpleKey []"

  translations:
    unlink: "titles::SimpleKey [${product_id}, ${lang}]"

examples:
  - name: a method with one argument, and one with none
    table: products
    before: { id: 7, price: 19.99 }
    after: { price: 24.99 }
    expect:
      unlink: ["products::7", "featured::SimpleKey []"]

  - name: a method with two arguments
    table: translations
    after: { product_id: 7, lang: en }
    expect:
      unlink: "titles::SimpleKey [7, en]"
