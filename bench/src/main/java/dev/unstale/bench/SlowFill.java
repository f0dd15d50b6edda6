package dev.unstale.bench;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.time.Duration;

/** The SET of a plain reader that stalled after its query, but for less than repeat_after. */
public final class SlowFill {
  public static final int LONGEST_STALL_MILLIS = 600;

  /**
   * Plain readers are protected only for stalls below repeat_after, which is 1 s. A SET can also
   * stall in a paused server's socket, so only the server can enforce the bound.
   */
  private static final int DEADLINE_MILLIS = 900;

  private static final String SET_IN_TIME =
      """
      local now = redis.call('TIME')
      if now[1] * 1000 + now[2] / 1000 > tonumber(ARGV[2]) then return 0 end
      redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[3])
      return 1
      """;

  private SlowFill() {}

  /** Returns 1 if it was in time to be stored, and else 0. */
  public static long store(
      RedisClusterCommands<String, String> cache,
      String key,
      String value,
      long readAtMillis,
      Duration lifetime) {
    String[] arguments = {
      value, String.valueOf(readAtMillis + DEADLINE_MILLIS), String.valueOf(lifetime.toMillis())
    };
    return cache.<Long>eval(SET_IN_TIME, ScriptOutputType.INTEGER, new String[] {key}, arguments);
  }
}
