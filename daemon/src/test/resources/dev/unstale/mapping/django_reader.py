"""Reads a price through Django's cache in three ways. Takes the cache's URL and the true price."""

import sys
import time

import django
from django.conf import settings

url, price = sys.argv[1:]
# Django has had a Redis backend of its own since 4.0.
package = "django.core.cache.backends.redis" if django.VERSION >= (4, 0) else "django_redis.cache"
settings.configure(
    CACHES={"default": {"BACKEND": f"{package}.RedisCache", "LOCATION": url}},
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates"}],
)
django.setup()

from django.core.cache import cache
from django.template import Context, Template

entry = cache.get_or_set("product:7", price)
fragment = Template("{% load cache %}{% cache 600 sidebar id %}{{ price }}{% endcache %}")
generation = cache.get_or_set("gen:category:1", time.time_ns() // 1000, timeout=None)
listing = cache.get_or_set(f"list:category:1:g{generation}", price)
print(entry, fragment.render(Context({"id": 7, "price": price})), listing)
