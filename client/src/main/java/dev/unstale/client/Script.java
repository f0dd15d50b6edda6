package dev.unstale.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The protocol's Lua scripts. */
enum Script {
  READ(ScriptOutputType.MULTI),
  CLAIM(ScriptOutputType.INTEGER),
  FILL(ScriptOutputType.INTEGER),
  SEED(ScriptOutputType.INTEGER),
  JOIN(ScriptOutputType.INTEGER);

  private final ScriptOutputType output;
  private final String source;
  private final String digest;

  Script(ScriptOutputType output) {
    this.output = output;
    try (InputStream in =
        requireNonNull(
            Script.class.getResourceAsStream(name().toLowerCase(Locale.ROOT) + ".lua"))) {
      this.source = new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.digest = Base16.digest(bytes(source));
  }

  /** An argument is sent as it is if it is bytes, and else as its text. */
  <T> CompletableFuture<T> run(Trip trip, List<String> keys, Object... arguments) {
    byte[][] names = keys.stream().map(Script::bytes).toArray(byte[][]::new);
    byte[][] values = Stream.of(arguments).map(Script::bytes).toArray(byte[][]::new);
    return trip.send(
        names[0],
        server ->
            server
                .<T>evalsha(digest, output, names, values)
                .exceptionallyCompose(
                    failure ->
                        failure instanceof RedisNoScriptException
                            ? server.<T>eval(bytes(source), output, names, values)
                            : CompletableFuture.failedStage(failure)));
  }

  static byte[] bytes(Object value) {
    return value instanceof byte[] raw ? raw : value.toString().getBytes(UTF_8);
  }
}
