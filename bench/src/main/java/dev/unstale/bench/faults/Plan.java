package dev.unstale.bench.faults;

import dev.unstale.bench.Dialect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * One round's transactions. They change each product at most once, so that no later write can mend
 * a missed invalidation before the check. Writers and readers share it; only the cursor changes.
 */
final class Plan {
  /** How long the writing takes if nothing holds it up. */
  static final Duration LENGTH = Duration.ofSeconds(4);

  private final List<Transaction> transactions = new ArrayList<>();
  private final AtomicInteger cursor = new AtomicInteger();

  record Transaction(List<Integer> ids, String sql, boolean rollsBack) {}

  Plan(Dialect dialect, Random random, int round) {
    List<Integer> ids = new ArrayList<>(IntStream.rangeClosed(1, Shop.PRODUCTS).boxed().toList());
    Collections.shuffle(ids, random);
    for (int next = 0; next < ids.size(); ) {
      int size = random.nextInt(500) == 0 ? 1000 : 1 + random.nextInt(15);
      List<Integer> some = ids.subList(next, Math.min(ids.size(), next + size));
      transactions.add(
          new Transaction(some, statement(dialect, random, round, some), random.nextInt(50) == 0));
      next += size;
    }
  }

  /** The index of the next transaction to run, which is past the end once all are taken. */
  int take() {
    return cursor.getAndIncrement();
  }

  int size() {
    return transactions.size();
  }

  Transaction get(int index) {
    return transactions.get(index);
  }

  /** A product where a race is: one that is changing now, or an uncached one that is about to. */
  int contestedProduct(Random random) {
    boolean now = random.nextInt(3) == 0;
    int index = Math.min(cursor.get(), size()) + (now ? -random.nextInt(5) : random.nextInt(200));
    List<Integer> ids = get(Math.floorMod(index, size())).ids;
    int any = ids.get(random.nextInt(ids.size()));
    return now ? any : ids.stream().filter(Shop::startsUncached).findFirst().orElse(any);
  }

  /** The price is the round's number, so a value never comes back and a stale one shows its age. */
  private static String statement(Dialect dialect, Random random, int round, List<Integer> ids) {
    String price = "price = " + round;
    return switch (random.nextInt(20)) {
      case 0 ->
          "DELETE FROM products WHERE id IN " + ids.toString().replace('[', '(').replace(']', ')');
      case 1, 2, 3 ->
          dialect.upsert(
              ids,
              price
                  + ", category_id = (products.id + %d) %% %d"
                      .formatted(random.nextInt(Shop.CATEGORIES), Shop.CATEGORIES));
      default -> dialect.upsert(ids, price);
    };
  }
}
