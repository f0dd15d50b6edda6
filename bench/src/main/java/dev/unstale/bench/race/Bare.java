package dev.unstale.bench.race;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.unstale.client.Codec;
import dev.unstale.client.Loader;
import dev.unstale.testkit.Attempt;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SetArgs;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Cache-aside on Lettuce alone. It uses futures, which cost less than Lettuce's blocking proxy. */
final class Bare implements AutoCloseable {
  private final AbstractRedisClient client;
  private final RedisClusterAsyncCommands<byte[], byte[]> redis;

  Bare(String url, boolean cluster) {
    if (cluster) {
      RedisClusterClient shards = RedisClusterClient.create(url);
      this.client = shards;
      this.redis = shards.connect(ByteArrayCodec.INSTANCE).async();
    } else {
      RedisClient single = RedisClient.create(url);
      this.client = single;
      this.redis = single.connect(ByteArrayCodec.INSTANCE).async();
    }
  }

  <V> V get(String name, Codec<V> codec, Loader<V, Exception> loader) throws Exception {
    byte[] key = name.getBytes(UTF_8);
    byte[] cached = redis.get(key).get();
    if (cached != null) {
      return codec.decode(cached, 0, cached.length);
    }
    V value = requireNonNull(loader.load());
    redis.set(key, codec.encode(value), SetArgs.Builder.ex(Mode.TTL)).get();
    return value;
  }

  /** Keys that {@link #get} has filled. */
  <V> Map<String, V> getAll(List<String> names, Codec<V> codec) throws Exception {
    List<KeyValue<byte[], byte[]>> found =
        redis.mget(names.stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new)).get();
    Map<String, V> values = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      byte[] cached = found.get(i).getValue();
      values.put(names.get(i), codec.decode(cached, 0, cached.length));
    }
    return values;
  }

  void delete(String name) {
    Attempt.get(redis.del(name.getBytes(UTF_8))::get);
  }

  @Override
  public void close() {
    client.shutdown();
  }
}
