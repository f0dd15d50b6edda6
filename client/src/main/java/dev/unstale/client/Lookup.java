package dev.unstale.client;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A hit with its value, or a miss.
 *
 * @param fill stores the value that the caller loaded after a miss, if that still may be stored
 */
public record Lookup<V>(boolean hit, @Nullable V value, Consumer<@Nullable V> fill) {
  static <V> Lookup<V> hit(@Nullable V value) {
    return new Lookup<>(true, value, unused -> {});
  }
}
