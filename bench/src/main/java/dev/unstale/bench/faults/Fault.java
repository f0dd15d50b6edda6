package dev.unstale.bench.faults;

import static dev.unstale.bench.faults.Site.pass;

import dev.unstale.testkit.Proxy;
import java.time.Duration;
import java.util.Locale;

/** One way to break the site. Each mends what it broke before it returns. */
enum Fault {
  KILL_DAEMON(Part.DAEMON),
  STOP_DAEMON(Part.DAEMON),
  PAUSE_DAEMON(Part.DAEMON),
  RESTART_DATABASE(Part.DATABASE),
  CRASH_DATABASE(Part.DATABASE),
  /** Commits reach the log but stay invisible, as they wait for a standby that is not there. */
  HOLD_COMMITS(Part.DATABASE),
  LOSE_LOG(Part.DATABASE),
  FAIL_OVER_DATABASE(Part.DATABASE),
  CUT_DATABASE_LINK(Part.DATABASE_LINK),
  STALL_DATABASE_LINK(Part.DATABASE_LINK),
  SILENCE_DATABASE_LINK(Part.DATABASE_LINK),
  PAUSE_CACHE(Part.CACHE),
  /** From a snapshot of this round. */
  REWIND_CACHE(Part.CACHE),
  /** From a snapshot of an earlier round, or empty. */
  RESTART_CACHE(Part.CACHE),
  FAIL_OVER_CACHE(Part.CACHE),
  CUT_CACHE_LINK(Part.CACHE_LINK),
  STALL_CACHE_LINK(Part.CACHE_LINK),
  SILENCE_CACHE_LINK(Part.CACHE_LINK);

  /** Faults of one part take turns, and those of different parts overlap. */
  enum Part {
    DAEMON,
    DATABASE,
    DATABASE_LINK,
    CACHE,
    CACHE_LINK
  }

  private final Part part;

  Fault(Part part) {
    this.part = part;
  }

  Part part() {
    return part;
  }

  /** Whether the log may be unable to mend it, so that it calls for a sweep. */
  boolean leavesGap() {
    return switch (this) {
      case LOSE_LOG, FAIL_OVER_DATABASE, REWIND_CACHE, RESTART_CACHE, FAIL_OVER_CACHE -> true;
      default -> false;
    };
  }

  void inflict(Site site, Duration length) {
    Duration moment = length.dividedBy(4);
    Proxy link = part == Part.CACHE_LINK ? site.cacheLink() : site.databaseLink();
    if (part == Part.DAEMON) {
      site.revive();
    }
    switch (this) {
      case KILL_DAEMON -> during(site.contender()::kill, moment, site.contender()::launch);
      case STOP_DAEMON -> during(() -> stopDaemon(site), moment, site.contender()::launch);
      case PAUSE_DAEMON -> during(site.contender()::pause, length, site.contender()::resume);
      case RESTART_DATABASE -> during(site::stopDatabase, moment, site.database()::restart);
      case CRASH_DATABASE -> during(site.database()::crash, moment, site.database()::restart);
      case HOLD_COMMITS ->
          during(
              () -> site.dialect().holdCommits(site.database(), true),
              length,
              () -> site.dialect().holdCommits(site.database(), false));
      case LOSE_LOG -> site.dialect().loseLog(site.database(), site.databaseLink());
      case FAIL_OVER_DATABASE -> site.failOverDatabase(moment);
      case CUT_DATABASE_LINK, CUT_CACHE_LINK -> link.cut();
      case STALL_DATABASE_LINK, STALL_CACHE_LINK -> during(link::stall, length, link::resume);
      case SILENCE_DATABASE_LINK, SILENCE_CACHE_LINK -> site.silence(link, length);
      case PAUSE_CACHE -> during(site.cache()::pause, length, site.cache()::resume);
      case REWIND_CACHE -> during(site.cache().redis()::save, length, site.cache()::restart);
      case RESTART_CACHE -> during(site.cache()::kill, moment, site.cache()::restart);
      case FAIL_OVER_CACHE -> site.failOverCache(moment);
    }
  }

  private static void during(Runnable harm, Duration length, Runnable mend) {
    harm.run();
    pass(length);
    mend.run();
  }

  private static void stopDaemon(Site site) {
    // Until it serves, the JVM may not have its handler for the signal yet.
    boolean serving = site.contender().isReady();
    try {
      int code = site.contender().stop();
      if (code != 0 && serving) {
        site.incident("it exited with " + code + " on SIGTERM");
      }
    } catch (IllegalStateException e) {
      site.incident("it did not stop on SIGTERM");
      site.contender().kill();
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
