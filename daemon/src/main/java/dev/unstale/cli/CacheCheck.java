package dev.unstale.cli;

import dev.unstale.cache.Cache;
import dev.unstale.cache.CacheAddress;
import dev.unstale.cache.CacheConnection;
import dev.unstale.mapping.Action;
import dev.unstale.mapping.Sweep;
import dev.unstale.pipeline.Binding;
import dev.unstale.plan.Plan;
import dev.unstale.plan.PlannedRule;
import dev.unstale.source.DatabaseConnection;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code validate} finds when it holds the rules against the live cache. */
final class CacheCheck {
  private final Map<PlannedRule, List<Sweep.Target>> byRule = new LinkedHashMap<>();
  private final PrintWriter out;

  CacheCheck(Plan plan, PrintWriter out) {
    for (PlannedRule rule : plan.rules()) {
      if (rule.compiled() != null) {
        byRule.put(rule, rule.spec().templates(rule.table(), rule.lookupColumns()));
      }
    }
    this.out = out;
  }

  /** Throws if the cache cannot be reached, denies an action, or belongs to another database. */
  void run(DatabaseConnection database, CacheAddress address, String name) {
    try (Cache cache = new Cache(address, name);
        CacheConnection connection = cache.connect()) {
      List<Sweep.Target> templates = byRule.values().stream().flatMap(List::stream).toList();
      Stream<Sweep.Target> swept =
          byRule.keySet().stream().flatMap(rule -> rule.sweep().targets().stream());
      KeyCensus census =
          KeyCensus.take(connection, Stream.concat(templates.stream(), swept).toList());
      byRule.forEach((rule, own) -> describe(rule, own, census));
      suggestPrefix(connection, census);
      Set<Action.Kind> kinds =
          templates.stream().map(target -> target.action().kind()).collect(Collectors.toSet());
      connection.probe(kinds);
      if (kinds.contains(Action.Kind.PURGE)) {
        connection.evictionPolicies().forEach(this::warnOfEviction);
      }
      if (Binding.isNew(database, connection, address)) {
        out.println("the cache has no checkpoint yet, so the next start sweeps");
      }
    }
  }

  private void describe(PlannedRule rule, List<Sweep.Target> templates, KeyCensus census) {
    List<String> own = templates.stream().map(census::describe).toList();
    out.println(rule.spec().place() + ": rule " + rule.name());
    own.forEach(line -> out.println("  " + line));
    rule.advice().forEach(advice -> out.println("  " + advice));
    List<String> swept = census.describe(rule.sweep());
    if (swept.equals(own)) {
      out.println("  a sweep matches the same");
    } else {
      swept.forEach(line -> out.println("  a sweep does: " + line));
    }
  }

  private void suggestPrefix(CacheConnection connection, KeyCensus census) {
    List<Sweep.Target> unmatched =
        byRule.values().stream()
            .filter(targets -> targets.stream().allMatch(census::matchesNothing))
            .flatMap(List::stream)
            .toList();
    if (!unmatched.isEmpty()) {
      out.println(
          KeyCensus.missingPrefix(connection, unmatched)
              .map(
                  "live keys would match with \"%s\" before them; if the application adds that, give it as the prefix"
                      ::formatted)
              .orElse(
                  "some rules match no live key; if the application has filled the cache, check their prefix and templates"));
    }
  }

  private void warnOfEviction(String policy) {
    out.println(
        "warning: the cache's maxmemory-policy "
            + policy
            + " can evict a tag set, and a purge then misses its members; unless the client library reads them, "
            + (policy.startsWith("volatile-") ? "" : "choose a volatile-* policy and ")
            + "give tag sets no expiry");
  }
}
