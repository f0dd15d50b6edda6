package dev.unstale.ops;

import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.distribution.CountAtBucket;
import io.micrometer.core.instrument.distribution.HistogramSnapshot;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The lag histogram at one moment. */
final class LagCounts {
  private final CountAtBucket[] buckets;
  private final long total;

  private LagCounts(CountAtBucket[] buckets, long total) {
    this.buckets = buckets;
    this.total = total;
  }

  static LagCounts of(Timer timer) {
    HistogramSnapshot snapshot = timer.takeSnapshot();
    return new LagCounts(snapshot.histogramCounts(), snapshot.count());
  }

  /**
   * A quantile in seconds of what was recorded after {@code earlier}, or null if nothing was. It is
   * interpolated within its bucket, as Prometheus does it.
   */
  @Nullable Double quantile(double share, LagCounts earlier) {
    double rank = share * (total - earlier.total);
    if (rank == 0) {
      return null;
    }
    double floor = 0;
    double below = 0;
    for (int i = 0; i < buckets.length; i++) {
      double bound = buckets[i].bucket(TimeUnit.SECONDS);
      double count = buckets[i].count() - earlier.buckets[i].count();
      if (count >= rank) {
        return floor + (bound - floor) * (rank - below) / (count - below);
      }
      floor = bound;
      below = count;
    }
    return floor;
  }
}
