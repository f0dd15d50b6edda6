package dev.unstale.cache;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisCommandTimeoutException;
import io.lettuce.core.RedisException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** The cache could not be reached or refused a command. The message holds no key. */
public final class CacheException extends RuntimeException {
  private static final Pattern DENIED_COMMAND = Pattern.compile("the '([\\w|]+)' command");

  private final boolean misconfigured;

  CacheException(String message, boolean misconfigured) {
    super(message);
    this.misconfigured = misconfigured;
  }

  /** Whether the settings are at fault, so that waiting will not help. */
  public boolean misconfigured() {
    return misconfigured;
  }

  /** Runs blocking calls to the cache and translates their failure. */
  static <T> T guarded(Supplier<T> calls) {
    try {
      return calls.get();
    } catch (RedisException | CompletionException e) {
      throw of(e);
    }
  }

  static CacheException of(Throwable failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CacheException known) {
        return known;
      }
      if (cause instanceof SSLException) {
        String why = cause.getMessage();
        return new CacheException("TLS to the cache failed: " + why + "; check --cache-ca", true);
      }
      root = cause;
    }
    if (root instanceof RedisCommandExecutionException) {
      return refusal(String.valueOf(root.getMessage()));
    }
    if (root instanceof RedisCommandTimeoutException) {
      return new CacheException("the cache does not answer", false);
    }
    String why = Objects.toString(root.getMessage(), "the connection closed");
    return new CacheException("the cache is unreachable: " + why, false);
  }

  /** Whether the server answered with this error code. */
  static boolean hasCode(Throwable failure, String code) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return cause instanceof RedisCommandExecutionException
        && String.valueOf(cause.getMessage()).startsWith(code);
  }

  /** A server's error may quote a key, so only its code is passed on. */
  private static CacheException refusal(String reply) {
    String code = reply.split(" ", 2)[0];
    if (code.equals("WRONGPASS") || code.equals("NOAUTH") || reply.startsWith("ERR AUTH")) {
      return new CacheException("the cache rejects the user or password in --cache", true);
    }
    if (code.equals("NOPERM") || reply.startsWith("ERR ACL")) {
      Matcher command = DENIED_COMMAND.matcher(reply);
      String what = command.find() ? "the command " + command.group(1) : "a key or channel";
      return new CacheException("the cache's ACL denies " + what + "; see docs/caches.md", true);
    }
    if (reply.startsWith("ERR DB index") || reply.startsWith("ERR SELECT")) {
      return new CacheException("the cache has no database with the number in --cache", true);
    }
    if (code.equals("READONLY")) {
      return new CacheException("the cache is a read-only replica", false);
    }
    return new CacheException("the cache refuses commands with the error " + code, false);
  }
}
