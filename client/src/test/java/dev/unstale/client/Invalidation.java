package dev.unstale.client;

/** Each way that a key can depend on something, with what the daemon does to invalidate it. */
enum Invalidation {
  UNLINK,
  BUMP,
  EVICTED_COUNTER,
  STAMP,
  EVICTED_STAMP,
  EPOCH,
  PURGE,
  EVICTED_SET;

  Key key() {
    Key key = Key.of(name()).version(3);
    return switch (this) {
      case UNLINK -> key;
      case BUMP, EVICTED_COUNTER -> key.then(":g").generation(source()).then(":page:1");
      case STAMP, EVICTED_STAMP, EPOCH -> key.tag("other").tag(source());
      case PURGE, EVICTED_SET -> key.in(source());
    };
  }

  void apply(Rig rig) {
    switch (this) {
      case UNLINK -> rig.redis.unlink("UNLINK:v3");
      case BUMP -> rig.redis.incr(source());
      case EVICTED_COUNTER, EVICTED_STAMP, EVICTED_SET -> rig.redis.del(source());
      case STAMP -> rig.stamp(source());
      case EPOCH -> rig.stamp(Rig.EPOCH);
      case PURGE ->
          rig.redis.zpopmin(source(), 100).forEach(member -> rig.redis.unlink(member.getValue()));
    }
  }

  private String source() {
    return "source:" + name();
  }
}
