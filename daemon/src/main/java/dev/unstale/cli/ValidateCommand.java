package dev.unstale.cli;

import dev.unstale.cache.Cache;
import dev.unstale.cache.CacheAddress;
import dev.unstale.cache.CacheConnection;
import dev.unstale.cache.CacheException;
import dev.unstale.mapping.Mappings;
import dev.unstale.mapping.Problem;
import dev.unstale.mapping.RuleSpec;
import dev.unstale.mapping.Sweep;
import dev.unstale.pipeline.Binding;
import dev.unstale.plan.Plan;
import dev.unstale.plan.PlannedRule;
import dev.unstale.plan.Refusal;
import dev.unstale.source.Database;
import dev.unstale.source.DatabaseConnection;
import dev.unstale.source.Requirement;
import dev.unstale.source.SourceException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

@CommandLine.Command(
    name = "validate",
    description =
        "Check the mappings against the live database and cache, and report every problem.",
    footer = {"  unstale validate", "  unstale validate --offline --mappings mappings/"})
final class ValidateCommand extends Verb {
  @CommandLine.Option(names = "--offline", description = "Check the files alone.")
  boolean offline;

  @Override
  int run(Settings settings, PrintWriter out) {
    Mappings mappings = settings.mappings();
    if (offline) {
      settings.check();
    } else {
      Optional<Database> database = settings.database();
      Optional<CacheAddress> cache = settings.cache();
      List<Database> replicas = settings.replicas();
      List<Problem> problems = new ArrayList<>(settings.problems());
      if (database.isPresent()) {
        try (DatabaseConnection connection = database.get().connect()) {
          Plan plan = new Plan(mappings, connection, null);
          problems.addAll(plan.problems(rule -> true));
          problems.addAll(plan.unmappedLookupTables());
          replicas.forEach(
              replica ->
                  attempt(
                      problems,
                      "replica " + replica + ": ",
                      () -> connection.openWitness(replica).close()));
          cache.ifPresent(
              address ->
                  attempt(
                      problems,
                      "",
                      () -> checkCache(plan, connection, address, settings.name(), out)));
          plan.serverProblems(Requirement.Effect.ADVICE)
              .forEach(advice -> err().println("advice: " + advice));
        } catch (SourceException e) {
          if (problems.isEmpty()) {
            throw e;
          }
          problems.add(new Problem(null, String.valueOf(e.getMessage())));
        }
      }
      Refusal.of(problems);
    }
    long tables = mappings.rules().stream().map(RuleSpec::table).distinct().count();
    out.println("ok: " + count(mappings.rules().size(), "rule") + " on " + count(tables, "table"));
    return 0;
  }

  private static void attempt(List<Problem> problems, String subject, Runnable check) {
    try {
      check.run();
    } catch (SourceException | CacheException | Refusal e) {
      // An outage alone is a failure, and no reason to mend anything.
      if (problems.isEmpty() && e instanceof CacheException cache && !cache.misconfigured()) {
        throw e;
      }
      problems.add(new Problem(null, subject + e.getMessage()));
    }
  }

  private static void checkCache(
      Plan plan, DatabaseConnection database, CacheAddress address, String name, PrintWriter out) {
    List<PlannedRule> rules =
        plan.rules().stream().filter(rule -> rule.compiled() != null).toList();
    try (Cache cache = new Cache(address, name);
        CacheConnection connection = cache.connect()) {
      KeyCensus census =
          KeyCensus.take(
              connection,
              rules.stream()
                  .flatMap(
                      rule ->
                          Stream.concat(templates(rule).stream(), rule.sweep().targets().stream()))
                  .toList());
      rules.forEach(rule -> describe(rule, census, out));
      List<Sweep.Target> unmatched =
          rules.stream()
              .map(ValidateCommand::templates)
              .filter(targets -> targets.stream().allMatch(census::matchesNothing))
              .flatMap(List::stream)
              .toList();
      if (!unmatched.isEmpty()) {
        out.println(
            KeyCensus.missingPrefix(connection, unmatched)
                .map(
                    prefix ->
                        "live keys would match with \""
                            + prefix
                            + "\" before them; if the application adds that, give it as the prefix")
                .orElse(
                    "some rules match no live key; if the application has filled the cache, check their prefix and templates"));
      }
      connection.probe(
          rules.stream()
              .flatMap(rule -> templates(rule).stream())
              .map(target -> target.action().kind())
              .collect(Collectors.toSet()));
      if (Binding.isNew(database, connection, address)) {
        out.println("the cache has no checkpoint yet, so the next start sweeps");
      }
    }
  }

  private static List<Sweep.Target> templates(PlannedRule rule) {
    return rule.spec().templates(rule.table(), rule.lookupColumns());
  }

  private static void describe(PlannedRule rule, KeyCensus census, PrintWriter out) {
    List<Sweep.Target> templates = templates(rule);
    out.println(rule.spec().place() + ": rule " + rule.name());
    templates.forEach(target -> out.println("  " + census.describe(target)));

    rule.advice().forEach(advice -> out.println("  " + advice));
    Sweep sweep = rule.sweep();
    List<String> swept = census.describe(sweep);
    if (swept.equals(templates.stream().map(census::describe).toList())) {
      out.println("  a sweep matches the same");
    } else {
      swept.forEach(line -> out.println("  a sweep does: " + line));
    }
  }
}
