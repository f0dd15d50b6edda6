# yaml-language-server: $schema=../mappings.schema.json
#
# Versioned keys: the row's version is part of its key, so an entry is never overwritten with other
# content. Unlinking the old version frees its memory, and stops a reader that still knows it.

tables:
  products:
    unlink: "product:${id}:v${version}"

  # A timestamp serves as the version. epoch_ms is what JavaScript's Date.getTime() gives.
  articles:
    unlink: "article:${id}:v${epoch_ms(updated_at)}"

examples:
  - name: an update unlinks the old and the new version
    table: products
    before: { id: 7, version: 3 }
    after: { version: 4 }
    expect:
      unlink: ["product:7:v3", "product:7:v4"]

  - name: a timestamp is rounded down to milliseconds
    table: articles
    types: { updated_at: timestamptz }
    before: { id: 7, updated_at: "2026-01-02 03:04:05.120999+00" }
    expect:
      unlink: "article:7:v1767323045120"
