package dev.unstale.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.ScriptOutputType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** The Lua scripts. Each is sent whole, so a server that has never seen it needs no second try. */
enum Script {
  INCR(ScriptOutputType.INTEGER),
  STAMP(ScriptOutputType.INTEGER),
  TAKE(ScriptOutputType.MULTI),
  RELEASE(ScriptOutputType.MULTI),
  PUBLISH(ScriptOutputType.INTEGER),
  MARK(ScriptOutputType.INTEGER),
  VOTE(ScriptOutputType.INTEGER),
  CHECKPOINT(ScriptOutputType.VALUE);

  private final ScriptOutputType output;

  @SuppressWarnings("ImmutableEnumChecker") // Lettuce only reads it.
  private final byte[] source;

  Script(ScriptOutputType output) {
    this.output = output;
    String file = name().toLowerCase(Locale.ROOT) + ".lua";
    try (InputStream in = requireNonNull(Script.class.getResourceAsStream(file))) {
      this.source =
          bytes(new String(in.readAllBytes(), UTF_8).replaceAll("(?m)^\\s*(--.*\\R)?", ""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  <T> CompletableFuture<T> run(
      io.lettuce.core.api.async.RedisScriptingAsyncCommands<byte[], byte[]> server,
      List<byte[]> keys,
      List<byte[]> arguments) {
    return server
        .<T>eval(source, output, keys.toArray(byte[][]::new), arguments.toArray(byte[][]::new))
        .toCompletableFuture();
  }

  static byte[] bytes(Object value) {
    return value.toString().getBytes(UTF_8);
  }
}
