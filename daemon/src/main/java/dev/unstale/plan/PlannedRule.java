package dev.unstale.plan;

import static java.util.Objects.requireNonNull;

import dev.unstale.mapping.Audit;
import dev.unstale.mapping.Column;
import dev.unstale.mapping.Lookup;
import dev.unstale.mapping.Problem;
import dev.unstale.mapping.Rule;
import dev.unstale.mapping.RuleSpec;
import dev.unstale.mapping.Sweep;
import dev.unstale.mapping.Table;
import dev.unstale.source.Catalog;
import dev.unstale.source.LookupConnection;
import dev.unstale.source.Requirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rule as the database can serve it now. One that cannot be served exactly still has a sweep. */
public final class PlannedRule {
  private final RuleSpec spec;
  private final @Nullable Table table;
  private final @Nullable Rule compiled;
  private final List<Column> lookupColumns;
  private final List<Problem> mistakes;
  private final List<Requirement> requirements;
  private final LookupConnection.@Nullable Query auditQuery;

  private PlannedRule(
      RuleSpec spec,
      @Nullable Table table,
      @Nullable Rule compiled,
      List<Column> lookupColumns,
      List<Problem> mistakes,
      List<Requirement> requirements,
      LookupConnection.@Nullable Query auditQuery) {
    this.auditQuery = auditQuery;
    this.spec = spec;
    this.table = table;
    this.compiled = compiled;
    this.lookupColumns = List.copyOf(lookupColumns);
    this.mistakes = List.copyOf(mistakes);
    this.requirements = List.copyOf(requirements);
  }

  static PlannedRule of(RuleSpec spec, Catalog catalog) {
    Table table = catalog.table(spec.table()).orElse(null);
    List<Problem> mistakes = new ArrayList<>();
    List<Requirement> requirements = new ArrayList<>();
    List<Column> lookupColumns = List.of();
    if (table == null) {
      mistakes.add(new Problem(spec.tablePlace(), catalog.whyMissing(spec.table())));
    }
    Lookup lookup = spec.lookup();
    if (lookup != null) {
      requirements.addAll(catalog.requirements(lookup));
      try {
        lookupColumns = catalog.describe(lookup);
      } catch (Catalog.InvalidLookup e) {
        mistakes.add(new Problem(lookup.place(), String.valueOf(e.getMessage())));
      }
    }
    Rule compiled =
        table != null && mistakes.isEmpty()
            ? spec.compile(table, lookupColumns, mistakes::add)
            : null;
    if (table != null) {
      requirements.addAll(
          compiled == null
              ? catalog.requirements(table, Set.of(), Set.of())
              : catalog.requirements(table, compiled.columns(), compiled.oldColumns()));
    }
    Audit audit = compiled == null ? null : compiled.audit();
    LookupConnection.Query auditQuery = null;
    if (table != null && audit != null) {
      auditQuery =
          new LookupConnection.Query(
              audit.query(table, catalog::quote), audit.parameterTypes(), audit.resultColumns());
      requirements.addAll(catalog.requirements(auditQuery.lookup()));
    }
    return new PlannedRule(
        spec, table, compiled, lookupColumns, mistakes, requirements, auditQuery);
  }

  /** The same for rules of the same meaning, across restarts and releases. */
  public String id() {
    return spec.fingerprint();
  }

  public String name() {
    return spec.name();
  }

  public RuleSpec spec() {
    return spec;
  }

  /** Null if the database has no such table. */
  public @Nullable Table table() {
    return table;
  }

  /** Null if the rule has mistakes. */
  public @Nullable Rule compiled() {
    return compiled;
  }

  public List<Column> lookupColumns() {
    return lookupColumns;
  }

  /** The lookup of a rule that has one and has no mistakes. */
  public LookupConnection.Query query() {
    return new LookupConnection.Query(
        requireNonNull(spec.lookup()), requireNonNull(compiled).parameterTypes(), lookupColumns);
  }

  /** Null if the rule has none, or has mistakes. */
  public @Nullable Audit audit() {
    return compiled == null ? null : compiled.audit();
  }

  /** Finds the row behind a key, for a rule that has an {@link #audit}. */
  public LookupConnection.Query auditQuery() {
    return requireNonNull(auditQuery);
  }

  /** Where the rule and the schema disagree. */
  public List<Problem> mistakes() {
    return mistakes;
  }

  public List<Requirement> requirements() {
    return requirements.stream()
        .filter(unmet -> unmet.effect() != Requirement.Effect.ADVICE)
        .toList();
  }

  /** What its author should know, though nothing needs mending. */
  public List<String> advice() {
    return Stream.concat(
            requirements.stream()
                .filter(unmet -> unmet.effect() == Requirement.Effect.ADVICE)
                .map(Requirement::message),
            table == null ? Stream.of() : spec.doubts(table).stream())
        .toList();
  }

  /** Its mistakes, and its requirements put in the same form. */
  public List<Problem> problems() {
    return Stream.concat(
            mistakes.stream(),
            requirements().stream().map(unmet -> new Problem(spec.tablePlace(), unmet.toString())))
        .toList();
  }

  /** The sweep, for the table as it is now. */
  public Sweep sweep() {
    return spec.sweep(table, lookupColumns);
  }
}
