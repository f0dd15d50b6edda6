package dev.unstale.client;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The commands that one caller waits for together. It remembers where each went, so that a shard
 * that fails opens its own breaker and no other. Later steps are sent from Lettuce's threads.
 */
final class Trip {
  private static final int SLICES = 5;
  private static final int MOST_SLICES = 4 * SLICES;

  private final long began = System.nanoTime();
  private final Link link;
  private final Function<String, Breaker> breakers;
  private final Queue<Sent> sent = new ConcurrentLinkedQueue<>();

  private record Sent(Breaker breaker, CompletableFuture<?> reply) {}

  /** One command, or a script with its fallback. */
  interface Command<T> {
    CompletionStage<T> sendTo(RedisClusterAsyncCommands<byte[], byte[]> server);
  }

  Trip(Link link, Function<String, Breaker> breakers) {
    this.link = link;
    this.breakers = breakers;
  }

  Link link() {
    return link;
  }

  /** Fails at once if the key's server is being left alone. */
  <T> CompletableFuture<T> send(byte[] key, Command<T> command) {
    Breaker breaker = breakers.apply(link.serverOf(key));
    if (!breaker.allows()) {
      return CompletableFuture.failedFuture(new Unavailable());
    }
    CompletableFuture<T> reply = command.sendTo(link.commands()).toCompletableFuture();
    sent.add(new Sent(breaker, reply));
    return reply;
  }

  /**
   * Waits until a server has been silent for the timeout, or for four times as long in all. One
   * that answers other callers is only behind, and to load instead would pass its backlog to the
   * database. Time goes by in slices, so that a pause of this process uses up only one.
   */
  <T> T await(CompletableFuture<T> result, long timeoutNanos)
      throws InterruptedException, ExecutionException, TimeoutException {
    for (int slices = 1, silent = 0; ; slices++) {
      long since = System.nanoTime();
      try {
        T value = result.get(timeoutNanos / SLICES, TimeUnit.NANOSECONDS);
        sent.forEach(each -> each.breaker().succeeded());
        return value;
      } catch (TimeoutException e) {
        silent =
            sent.stream()
                    .allMatch(
                        each -> each.reply().isDone() || each.breaker().hasAnsweredSince(since))
                ? 0
                : silent + 1;
        if (silent == SLICES || slices == MOST_SLICES) {
          throw e;
        }
      }
    }
  }

  /** Blames the servers that have not answered. Returns whether that left a breaker open. */
  boolean failed() {
    Map<Breaker, Boolean> answered = new HashMap<>();
    sent.forEach(
        each -> answered.merge(each.breaker(), isAnswered(each.reply()), Boolean::logicalAnd));
    boolean open = false;
    for (Map.Entry<Breaker, Boolean> server : answered.entrySet()) {
      if (server.getValue()) {
        server.getKey().succeeded();
      } else {
        open |= server.getKey().failed(began);
      }
    }
    return open;
  }

  /** An error is an answer too. It costs no time, and a full cache still serves its hits. */
  private static boolean isAnswered(CompletableFuture<?> reply) {
    return reply
        .handle((result, failure) -> failure == null || refusalIn(failure) != null)
        .getNow(false);
  }

  /**
   * The code of the server's error, such as OOM, if that is what a failure is. The rest may quote a
   * key.
   */
  static @Nullable String refusalIn(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof RedisCommandExecutionException) {
        return String.valueOf(cause.getMessage()).replaceFirst("(?s)\\s.*", "");
      }
    }
    return null;
  }

  static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> futures) {
    return futures.size() == 1
        ? futures.get(0).thenApply(Collections::singletonList)
        : CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
            .thenApply(done -> futures.stream().map(CompletableFuture::join).toList());
  }
}
