package dev.unstale.pipeline;

import dev.unstale.cache.CacheAddress;
import dev.unstale.cache.CacheConnection;
import dev.unstale.plan.Refusal;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.Identity;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tie between a name, its database and its cache, which each side keeps a record of. */
public final class Binding {
  private final Identity identity;
  private final Voucher voucher;
  private final Optional<String> recorded;
  private final String cache;

  /**
   * Reads both records.
   *
   * @throws Refusal if either side has the name bound to another
   */
  Binding(
      DatabaseConnection database,
      CacheConnection connection,
      CacheAddress address,
      Voucher.@Nullable Written own) {
    this.identity = database.identity();
    this.voucher = Voucher.read(connection.checkpoints(), identity, own);
    this.recorded = database.log().boundCache();
    this.cache = recorded.orElse(address.toString());
    // A cache under another address proves by its checkpoint that it is the bound one.
    if (!cache.equals(address.toString())
        && voucher.checkpoints().stream().map(Checkpoint::cache).noneMatch(cache::equals)) {
      throw new Refusal(
          "in this database the daemon's name is bound to the cache "
              + cache
              + "; give each cache its own --name, or move the name with: "
              + database.log().unbindStatement()
              + ";");
    }
  }

  /** Refuses as a daemon would, and says whether one would be starting without a checkpoint. */
  public static boolean isNew(
      DatabaseConnection database, CacheConnection connection, CacheAddress address) {
    return new Binding(database, connection, address, null).voucher.isEmpty();
  }

  Identity identity() {
    return identity;
  }

  Voucher voucher() {
    return voucher;
  }

  String cache() {
    return cache;
  }

  boolean isRecorded() {
    return recorded.isPresent();
  }
}
